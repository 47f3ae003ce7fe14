#include "services/testing/lockstep_server.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/gateway/placing/room_commands.hpp"
#include "services/simulation/checkpoint/save_format.hpp"
#include "services/simulation/checkpoint/seal.hpp"
#include "services/simulation/validation.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

GameDefinition fit_for_stepping(GameDefinition game, int default_tick_rate) {
    const Rates defaults{.tick_rate = default_tick_rate, .send_every = 1};
    validate({game}, {.rates = defaults});
    game.rates = {.tick_rate = game.rates.value_or(defaults).tick_rate, .send_every = 1};
    game.linger = Duration::max();
    return game;
}

Room::Options noting_driver(Room::Options options, const GameDefinition& game, LocalGame*& driver) {
    options.make_driver = [&game, &driver](const DriverOptions& given) {
        auto made = std::make_unique<LocalGame>(game, given);
        driver = made.get();
        return made;
    };
    return options;
}

}  // namespace

LockstepServer::Instance::Instance(LockstepServer& server, Room::Options options)
    : room(server.game_, noting_driver(std::move(options), server.game_, driver), server.counters_,
           server.now()) {}

LockstepServer::LockstepServer(GameDefinition game, const TestRoomOptions& options)
    : game_(fit_for_stepping(std::move(game), options.tick_rate)),
      address_{game_.name, options.name},
      ticks_(rates().whole_frames_in(std::chrono::hours{1})),
      gateway_(bus_, {.verify_token =
                          [this](std::string_view token) {
                              return VerifiedToken{tokens_.at(std::stoul(std::string{token}))};
                          }}),
      instance_(std::make_unique<Instance>(
          *this,
          Room::Options{
              .name = address_.room, .rates = rates(), .max_message_bytes = bus_.max_payload_bytes()})),
      inbox_(bus_.subscribe(subjects::to_room(address_),
                            std::bind_front(&LockstepServer::handle_message, this))) {
    advance_gateway();
    create(options.options);
}

/// As a back end does, so that the game need not let clients create rooms.
void LockstepServer::create(const TextMap& options) {
    v1::RoomCommand command;
    command.mutable_create()->mutable_settings()->mutable_options()->insert(options.begin(), options.end());
    std::optional<Closure> refusal;
    const auto done = [&](const RoomCommands::Outcome& outcome, TimePoint) { refusal = outcome.failure; };
    gateway_.commands().send(address_, std::move(command), done, now());
    gateway_.commands().advance(now());
    deliver();
    if (refusal) throw std::invalid_argument(refusal->reason);
}

void LockstepServer::run_commands() {
    instance_->room.drive([] {}, now());
    deliver();
}

void LockstepServer::prepare_frame() {
    run_commands();
    // Work that a continuation starts waits for the next frame, so an endless chain does not stop the clock.
    for (const command::Job& job : std::exchange(instance_->jobs, {}))
        instance_->room.finish_job([&] { job()(); }, now());
    deliver();
}

void LockstepServer::run_frame() {
    deliver();
    ++ticks_;
    instance_->room.advance(now());
    deliver();
    if (now() >= next_gateway_advance_) advance_gateway();
}

void LockstepServer::deliver() {
    gateway_.flush(now());
    flush_room();
    bus_.deliver(now());
    if (const std::exception_ptr thrown = instance_->room.take_exception()) std::rethrow_exception(thrown);
}

std::string LockstepServer::save() {
    run_commands();
    Room& room = instance_->room;
    const std::optional<v1::Checkpoint> checkpoint = room.save();
    deliver();
    if (lifecycle().has_ended()) misuse("a room that has ended cannot be saved");
    if (!checkpoint) misuse("the game saves nothing: it is not persistent, and Game::save returns no record");
    return to_save_file(encode_save({room.epoch(), room.next_ids(), seal(*checkpoint)}));
}

void LockstepServer::restore(std::string_view saved) {
    const Save save = from_save_file(saved);
    const v1::Checkpoint checkpoint = unseal(save.checkpoint);
    const std::uint64_t last_epoch = instance_->room.epoch();
    const NextIds used = instance_->room.next_ids();
    auto next = std::make_unique<Instance>(
        *this,
        Room::Options{.name = address_.room,
                      .rates = rates(),
                      .epoch = std::max(last_epoch, save.epoch) + 1,
                      .ids = {std::max(used.entity, save.ids.entity), std::max(used.player, save.ids.player)},
                      .saved_frame = static_cast<Frame>(checkpoint.frame()),
                      .max_message_bytes = bus_.max_payload_bytes()});
    next->room.restore(checkpoint, /*was_handed_over=*/false, now());
    instance_ = std::move(next);

    // The gateway answers this by announcing its clients to the new room.
    v1::RoomMessage notice;
    notice.set_epoch(last_epoch);
    notice.set_vacated(true);
    bus_.publish(subjects::from_room(address_), notice.SerializeAsString());
    deliver();
    instance_->room.drive([this] { instance_->driver->request_snapshot(); }, now());
    deliver();
}

std::string LockstepServer::issue_token(const TextMap& claims) {
    tokens_.push_back(claims);
    return std::to_string(tokens_.size() - 1);
}

void LockstepServer::advance_gateway() {
    next_gateway_advance_ = now() + Gateway::advance_interval;
    v1::Heartbeat beat;
    beat.set_simulation(1);
    beat.set_bus_version(subjects::bus_version);
    beat.add_offered_games(game_.name);
    bus_.dispatch(subjects::heartbeat, beat.SerializeAsString(), now());
    gateway_.advance(now());
    deliver();
}

void LockstepServer::handle_message(std::string_view payload, TimePoint now) {
    instance_->room.handle(parse<v1::GatewayMessage>(payload).value(), now);
    flush_room();
}

void LockstepServer::flush_room() {
    Room& room = instance_->room;
    const std::string subject = subjects::from_room(address_);
    for (std::string& message : room.take_messages(now())) bus_.publish(subject, std::move(message));
    for (auto& [gateway, message] : room.take_heartbeats()) bus_.publish(subject, std::move(message));
    for (command::Job& job : room.take_jobs()) instance_->jobs.push_back(std::move(job));
}

}  // namespace tickwire
