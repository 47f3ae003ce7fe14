#include "services/simulation/room/room.hpp"

#include "proto/mapping/transient.hpp"
#include "proto/model/room_texts.hpp"
#include "services/bus/quick_join.hpp"
#include "services/simulation/checkpoint/settings_coding.hpp"
#include "services/simulation/checkpoint/timer_coding.hpp"
#include "services/simulation/checkpoint/world_coding.hpp"
#include "services/simulation/driver/local_game.hpp"
#include "services/simulation/room/creation.hpp"
#include "services/simulation/room/failure.hpp"

#include <algorithm>
#include <utility>
#include <variant>

namespace tickwire {
namespace {

template <class... Handlers>
struct CommandHandlers : Handlers... {
    using Handlers::operator()...;
};

}  // namespace

Room::Room(const GameDefinition& definition, Options options, SimulationStats& counters, TimePoint now)
    : definition_(definition),
      options_(std::move(options)),
      counters_(counters),
      step_(options_.rates, now),
      sessions_(options_.epoch, options_.max_message_bytes, options_.saved_frame),
      publisher_({options_.name, definition.schema, options_.rates}, sessions_),
      players_(definition, options_.rates, counters),
      membership_(definition,
                  {.room_name = options_.name,
                   .epoch = options_.epoch,
                   .first_player = options_.ids.player,
                   .max_spectators = options_.limits.spectators},
                  lifecycle_, publisher_, players_, now) {
    // The seed is no secret. It only has to differ from one match to the next.
    publisher_.opening() = {options_.ids.entity, static_cast<std::uint32_t>(now.time_since_epoch().count()) ^
                                                     detail::hash_of(options_.name)};
}

void Room::guarded(const auto& action) {
    auto failure = failure_of([&] {
        try {
            action();
            run_commands();
        } catch (...) {
            if (!exception_) exception_ = std::current_exception();
            throw;
        }
    });
    if (!failure) return;
    if (driver_) driver_->handle_failure(*failure);
    lifecycle_.fail(*std::move(failure));
    dismiss_all_if_ended();
}

void Room::restore(const v1::Checkpoint& checkpoint, bool was_handed_over, TimePoint now) {
    const SavedMembership saved = read_membership(checkpoint, options_.ids.player);
    membership_.restore(saved, was_handed_over, now);
    membership_.reservations().restore(checkpoint, now);
    step_ = FixedStep{options_.rates, now, static_cast<Frame>(checkpoint.frame())};
    if (checkpoint.first_entity() != 0) publisher_.opening() = {checkpoint.first_entity(), checkpoint.seed()};
    publisher_.events().restore(checkpoint, membership_.roster());

    options_.settings = checkpoint.settings();
    start_driver();
    restore_timers(checkpoint, *timers_);
    std::vector<Player*> restored;
    for (auto& [id, entry] : players_) restored.push_back(&entry.player);
    driver_->restore(checkpoint, restored);
    if (host_ != nullptr) {
        host_save_.emplace(checkpoint).set_is_behind(!was_handed_over);
        host_fingerprint_ = {.ids = next_ids()};
    }
    run_commands();
    // The saved lock overrides whatever the new Game has asked for.
    membership_.set_locked(saved.is_locked);
    if (definition_.persistent) lifecycle_.keep();
}

std::optional<v1::Checkpoint> Room::save() {
    if (host_ != nullptr) {
        if (!host_save_ || lifecycle_.has_ended()) return std::nullopt;
        if (host_save_->is_behind()) host_save_->set_frame(static_cast<std::uint64_t>(saved_frame()));
        return host_save_;
    }
    std::optional<v1::Checkpoint> checkpoint = save_without_world();
    if (checkpoint) save_world(driver_->state(), *checkpoint);
    return checkpoint;
}

Fingerprint Room::fingerprint(TimePoint now) {
    catch_up(now);
    if (host_ != nullptr && host_save_) return host_fingerprint_;
    std::optional<v1::Checkpoint> rest = save_without_world();
    return rest ? fingerprint_of(*std::move(rest)) : Fingerprint{.ids = next_ids()};
}

Fingerprint Room::fingerprint_of(v1::Checkpoint without_world) const {
    // Only a handover restores these, and a handover is always written.
    for (v1::Checkpoint::Seat& seat : *without_world.mutable_seats()) {
        seat.clear_last_input();
        seat.clear_last_event_handled();
    }
    // They never change, and a map is not serialized in a fixed order.
    without_world.clear_settings();
    return {next_ids(), driver_->state().version(), without_world.SerializeAsString()};
}

void Room::handle_unchanged() {
    sessions_.set_saved_frame(saved_frame());
}

void Room::handle_creation_stored(TimePoint now) {
    if (!commands_.handle_creation_stored()) return;
    // The answers may have to be sent again.
    catch_up(now);
    is_asleep_ = false;
}

Frame Room::saved_frame() const {
    const Frame known = host_save_ ? static_cast<Frame>(host_save_->frame()) : options_.saved_frame;
    if (host_save_ && driver_->is_busy()) return known;
    // The world's version knows nothing of the frames since the last snapshot.
    return std::max(step_.frame() - options_.rates.send_every, known);
}

void Room::keep_host_save() {
    std::optional<v1::Checkpoint> checkpoint = save_without_world();
    if (!checkpoint) return;
    const bool is_last = lifecycle_.phase() == Lifecycle::Phase::stopped;
    Fingerprint present = fingerprint_of(*checkpoint);
    if (!is_last && host_save_ && present == host_fingerprint_)
        return host_save_->set_frame(static_cast<std::uint64_t>(driver_->state().world().frame()));
    checkpoint->set_is_behind(!is_last);
    save_world(driver_->state(), *checkpoint);
    host_save_ = std::move(checkpoint);
    host_fingerprint_ = std::move(present);
    ++host_saves_;
}

std::optional<v1::Checkpoint> Room::save_without_world() {
    std::optional<v1::Checkpoint> checkpoint;
    const bool is_handover = lifecycle_.phase() == Lifecycle::Phase::stopped;
    if (driver_ && !lifecycle_.has_ended()) guarded([&] { checkpoint = driver_->save(); });
    if (!checkpoint) return std::nullopt;
    SavedMembership membership = membership_.save();
    if (host_ != nullptr) host_->rewind_seats(membership.seats);
    // Nobody could ever get in to unlock it.
    if (lifecycle_.is_kept() && membership_.roster().is_empty()) membership.is_locked = false;
    save_membership(membership, *checkpoint);
    membership_.reservations().save(*checkpoint);
    save_timers(*timers_, *checkpoint);
    save_settings(*options_.settings, driver_->state().world().metadata(), *checkpoint);
    checkpoint->set_first_entity(publisher_.opening().first_entity);
    checkpoint->set_seed(publisher_.opening().seed);
    if (is_handover) publisher_.events().save(membership_.roster(), *checkpoint);
    return checkpoint;
}

void Room::handle(const v1::GatewayMessage& message, TimePoint now) {
    if (message.epoch() > options_.epoch || is_restoring()) return;
    // The gateway has missed the change of owner, and a room at rest would say nothing more to it.
    if (message.epoch() != 0 && message.epoch() < options_.epoch) return sessions_.announce();
    catch_up(now);
    const std::uint64_t gateway = message.parcel().gateway();
    const GatewaySessions::Delivery delivery = sessions_.receive(message, now);
    if (delivery.is_new_session || !delivery.requests.empty()) owes_snapshot_ = true;
    if (delivery.is_new_session) membership_.lose_gateway(gateway, now);
    for (const std::string* item : delivery.requests) {
        Transient<v1::Request> request;
        if (request.parse(*item)) guarded([&] { handle_request(gateway, *request, now); });
    }
    publisher_.handle(message, now);
    check_occupancy(now);
    is_asleep_ = may_sleep();
}

void Room::finish_job(const std::function<void()>& continuation, TimePoint now) {
    catch_up(now);
    owes_snapshot_ = true;
    is_asleep_ = false;
    jobs_.finish_one();
    if (!lifecycle_.has_ended()) guarded(continuation);
}

void Room::drive(const std::function<void()>& action, TimePoint now) {
    if (lifecycle_.has_ended()) return;
    catch_up(now);
    owes_snapshot_ = true;
    guarded([&] {
        const bool was_restoring = is_restoring();
        action();
        if (was_restoring && !is_restoring()) membership_.handle_host_restore(now);
        publish_if_due(now);
    });
    is_asleep_ = may_sleep();
}

void Room::advance(TimePoint now) {
    catch_up(now);
    while (const auto gateway = sessions_.drop_lost_gateway(now)) {
        membership_.lose_gateway(*gateway, now);
        owes_snapshot_ = true;
    }
    const FixedStep::Due due = step_.advance(now);
    if (lifecycle_.has_ended()) return;
    counters_.ticks_dropped += static_cast<std::uint64_t>(due.dropped);
    if (is_restoring()) return guarded([&] { (void)driver_->begin_frame(due.last); });
    guarded([&] {
        membership_.advance(now);
        for (Frame frame = due.first; frame <= due.last && driver_ && lifecycle_.is_ticking(); ++frame) {
            tick(frame);
            publish_if_due(now);
        }
        if (lifecycle_.is_ticking()) publisher_.advance(now);
    });
    check_occupancy(now);
    is_asleep_ = may_sleep();
}

TimePoint Room::deadline() const {
    if (!is_asleep_) return step_.deadline();
    return std::min(publisher_.next_heartbeat(), step_.time_of(next_timer()));
}

void Room::request_stop(TimePoint now) {
    catch_up(now);
    lifecycle_.request_stop(now);
    is_asleep_ = false;
}

NextIds Room::next_ids() const {
    return {driver_ ? driver_->state().next_id() : options_.ids.entity, membership_.roster().next_player()};
}

std::optional<CatalogEntry> Room::catalog_entry() const {
    if (!is_open()) return std::nullopt;
    return CatalogEntry{
        .listing = {definition_.name, options_.name, membership_.taken_count(), membership_.capacity(),
                    membership_.is_locked(), driver_->state().world().metadata()},
        .is_unlisted = options_.settings->unlisted(),
        .is_open_to_quick_join = options_.settings->open_to_quick_join(),
        .epoch = options_.epoch};
}

void Room::run_commands() {
    while (driver_ && !driver_->commands().empty()) {
        for (command::Any& command : std::exchange(driver_->commands(), {})) run_command(command);
    }
    if (host_ != nullptr && host_->is_lost()) {
        lifecycle_.stop_now();
        dismiss_all_if_ended();
    }
}

void Room::run_command(command::Any& command) {
    std::visit(CommandHandlers{
                   [this](command::Answer& answer) {
                       membership_.handle_answer(std::move(answer), driver_->rules(), metadata());
                       // Until it has had a player, a room is only a name that someone has tried.
                       if (definition_.persistent && !players_.is_empty()) lifecycle_.keep();
                   },
                   [this](const command::Kick& kick) {
                       // The answers for a player who has left are dropped.
                       players_.requests().send_answers(publisher_.events(), driver_->next_snapshot());
                       membership_.kick(kick.player, kick.reason);
                   },
                   [this](const command::Lock& lock) { membership_.set_locked(lock.is_locked); },
                   [this](const command::Send& send) {
                       publisher_.add_event(send, players_, driver_->next_snapshot());
                   },
                   [this](const command::Reply& reply) {
                       OpenRequests& requests = players_.requests();
                       reply.failure ? requests.fail(reply.player, reply.request, *reply.failure)
                                     : requests.reply(reply.player, reply.request, reply.values);
                       publisher_.saturation().inspect(reply.values);
                   },
                   [this](command::SetTimer& timer) {
                       timer.due ? timers_->set(*timer.due, {std::move(timer.name), std::move(timer.data)})
                                 : timers_->cancel(timer.name);
                   },
                   [this](const command::Close& close) {
                       if (close.erases_save) lifecycle_.discard();
                       lifecycle_.request_close(close.reason, close.is_immediate);
                       dismiss_all_if_ended();
                   },
                   [this](const command::RefuseOptions& refusal) {
                       lifecycle_.refuse(refusal.reason);
                       dismiss_all_if_ended();
                   },
                   [this](command::Job& job) { jobs_.push(std::move(job)); },
               },
               command);
}

void Room::handle_request(std::uint64_t gateway, const v1::Request& request, TimePoint now) {
    const MemberKey key{gateway, request.connection()};
    if (request.has_enter()) return enter(key, request.enter(), now);
    if (request.has_leave()) return membership_.leave(key, request.leave(), now);
    if (request.has_command()) return obey(key, request.command(), now);
    const PlayerId player = membership_.roster().player_of(key);
    if (player == 0 || lifecycle_.has_ended()) return;
    players_.handle_play(player, request.play().inputs(), request.play().events(), step_.frame() + 1);
    if (request.play().leaves()) membership_.leave_after_events(player);
}

void Room::enter(MemberKey key, const v1::Request::Enter& request, TimePoint now) {
    const bool opens_room = !driver_;
    if (!options_.settings && is_quick_join(request.join())) publisher_.make_refusals_final();
    const auto refusal = refusal_by_settings(request, options_.settings, definition_, membership_.roster());
    if (refusal && !lifecycle_.has_ended()) return publisher_.dismiss(key, *refusal);
    if (!membership_.enter(key, request, opens_room)) return;
    if (opens_room) create(settings_in(request));
    if (lifecycle_.has_ended() || !membership_.ask_game(key, request, opens_room)) return;
    run_commands();
    if (opens_room && driver_->is_snapshot_due()) publish(now);
}

void Room::obey(MemberKey sender, const v1::RoomCommand& command, TimePoint now) {
    const std::optional<v1::RoomSettings> existing = options_.settings;
    if (!driver_ && (existing || command.has_create()) && !lifecycle_.has_ended()) {
        guarded([&] {
            create(command.create().settings());
            publish_if_due(now);
        });
    }
    commands_.run(sender, command, existing, is_open(), now);
}

void Room::create(const v1::RoomSettings& settings) {
    if (!options_.settings) options_.settings = settings;
    const auto& check = definition_.check_options;
    if (const auto refusal = check ? check(to_text_map(options_.settings->options())) : std::nullopt) {
        lifecycle_.refuse(*refusal);
        return dismiss_all_if_ended();
    }
    start_driver();
    run_commands();
}

void Room::start_driver() {
    publisher_.set_settings(*options_.settings);
    const DriverOptions options{.room_name = options_.name,
                                .rates = options_.rates,
                                .first_id = options_.ids.entity,
                                .max_entities = options_.limits.entities,
                                .timers = timers_,
                                .seed = publisher_.opening().seed,
                                .room_options = to_text_map(options_.settings->options())};
    driver_ = options_.make_driver ? options_.make_driver(options)
                                   : std::make_unique<LocalGame>(definition_, options);
    host_ = driver_->host();
    driver_->attach(players_);
    players_.attach(*driver_);
}

void Room::tick(Frame frame) {
    owes_snapshot_ = true;
    const bool is_stopping = lifecycle_.phase() == Lifecycle::Phase::stopping;
    if (is_stopping && host_ != nullptr) host_->request_stop();
    if (driver_->begin_frame(frame)) {
        while (const auto timer = timers_->pop_due(frame))
            driver_->game().handle_timer(timer->name, timer->data);
        players_.step(frame);
        driver_->end_frame(players_);
    } else if (!is_stopping) {
        ++counters_.ticks_dropped;
    }
    ++counters_.ticks;
}

void Room::publish_if_due(TimePoint now) {
    run_commands();
    if (lifecycle_.has_ended() || !driver_->is_snapshot_due()) return;
    publish(now);
    if (lifecycle_.is_kept() && lifecycle_.phase() == Lifecycle::Phase::closing) {
        lifecycle_.stop_instead_of_closing(now);
        membership_.evict_all(lifecycle_.closure());
        run_commands();
    }
    // A next owner would know nothing of the last dismissals.
    const bool is_dismissing = membership_.roster().is_empty() && !sessions_.is_settled();
    lifecycle_.handle_snapshot(jobs_.has_unfinished() || is_dismissing, host_ == nullptr || host_->may_stop(),
                               now);
    if (host_ != nullptr && host_->has_new_save()) keep_host_save();
    dismiss_all_if_ended();
    if (lifecycle_.has_ended()) players_.leave_all();
}

void Room::publish(TimePoint now) {
    owes_snapshot_ = false;
    players_.requests().send_answers(publisher_.events(), driver_->next_snapshot());
    const bool is_last = lifecycle_.phase() == Lifecycle::Phase::closing;
    publisher_.publish(*driver_, players_, membership_.roster(),
                       is_last ? std::optional{lifecycle_.closure()} : std::nullopt, now);
}

void Room::check_occupancy(TimePoint now) {
    if (is_restoring()) return;
    // A room that never had a game has nothing to linger for.
    lifecycle_.handle_occupancy(membership_.is_empty(), driver_ ? definition_.linger : Duration{}, now);
}

void Room::catch_up(TimePoint now) {
    if (!is_asleep_) return;
    const Frame before = step_.frame();
    if (const Frame frame = step_.skip(now, next_timer() - 1); frame != before) driver_->skip_to(frame);
}

bool Room::may_sleep() const {
    if (!driver_ || owes_snapshot_ || !publisher_.is_at_rest()) return false;
    const Rules rules = driver_->rules();
    const bool needs_frames = rules.has_tick || (rules.has_apply_input && !players_.is_empty());
    return !needs_frames && !driver_->is_busy() && !players_.has_waiting() &&
           lifecycle_.phase() == Lifecycle::Phase::open && !membership_.is_empty() &&
           membership_.is_settled() && sessions_.is_idle();
}

void Room::dismiss_all_if_ended() {
    if (lifecycle_.has_ended()) membership_.dismiss_all(lifecycle_.closure());
}

}  // namespace tickwire
