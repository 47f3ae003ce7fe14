#include "clients/core/client_core.hpp"

#include "clients/core/connection/stored_seat.hpp"
#include "proto/codec/protocol.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <tuple>
#include <utility>

namespace tickwire {

ClientCore::ClientCore(ClientOptions options) : options_(std::move(options)) {
    if (const auto error = check(options_.smoothing)) misuse(error->message);
    if (const auto error = check(options_.kind_smoothing)) misuse(error->message);
}

void ClientCore::handle_open(TimePoint now) {
    if (!has_socket()) return;
    last_heard_ = now;
    pacer_ = UpdatePacer{options_.batch_interval};
    packer_ = {};
    wire::Join join{protocol_version, options_.game, options_.room, options_.spectator,
                    options_.join_options};
    join.token = options_.token;
    join.capabilities = capability::all;
    join.returns = returns_;
    join.reservation = options_.reservation;
    if (opens_own_room()) {
        join.create = {{}, options_.unlisted, options_.open_to_quick_join};
        if (options_.create) join.create->options = *options_.create;
    }
    join.must_exist = options_.must_exist;
    join.filter = options_.filter;
    if (!ask_for_seat(options_.seat, join)) options_.seat.clear();
    if (session_ && !join.resume && !is_afresh_) {
        join.room = session_->room().name;
        join.resume = session_->resume(++resume_attempts_);
    }
    command_ = Send{wire::encode(std::move(join))};
}

void ClientCore::handle_message(std::string_view bytes, TimePoint now) {
    stats_.bytes_received += bytes.size();
    if (!has_socket()) return;
    last_heard_ = now;
    std::optional<wire::ServerMessage> message = wire::decode(bytes);
    if (!message) return handle_unreadable(now);
    std::visit([&](auto& body) { handle(body, now); }, *message);
}

void ClientCore::handle_close(Closure closure, TimePoint now) {
    if (!has_socket()) return;
    command_.reset();
    is_leave_confirmed_ =
        is_leaving_ && closure.code == CloseCode::normal && closure.reason == client_left_reason;
    if (state() != ConnectionState::closed && session_ &&
        (closure.code == CloseCode::kicked || closure.code == CloseCode::room_closed))
        session_->skip_to_end(now);
    lose_socket(std::move(closure), now);
}

std::optional<ClientCore::Command> ClientCore::poll(TimePoint now) {
    if (!last_heard_) last_heard_ = now;
    if (has_socket() && now - *last_heard_ >= silence_limit) {
        disconnect({CloseCode::timed_out, "the server does not answer"}, now);
    }
    if (session_) session_->requests().expire(now);
    if (is_leaving_) leave_deadline_ = std::min(leave_deadline_, now + leave_timeout);
    if (now >= leave_deadline_) leave_at_once();
    if (!final_updates_.empty()) {
        Send send = std::move(final_updates_.front());
        final_updates_.pop_front();
        return send;
    }
    if (command_) return std::exchange(command_, std::nullopt);
    if (retry_at_ && now >= *retry_at_) {
        retry_at_.reset();
        last_heard_ = now;
        return Connect{};
    }
    if (state_ != ConnectionState::joined) return std::nullopt;
    if (!is_leaving_) session_->upload(now);
    if (pacer_.request_keyframe_if_due(now)) ++stats_.keyframes_requested;
    if (!pacer_.is_due(session_->room().rates, session_->has_unsent(), now)) return std::nullopt;
    wire::Update update = pacer_.start_update(session_->has_unsent(), now);
    update.ping = round_trip_.take_ping(now);
    return finish_update(std::move(update));
}

std::optional<TimePoint> ClientCore::deadline() const {
    const std::optional<TimePoint> connection = connection_deadline();
    if (!connection || !session_) return connection;
    return std::min(*connection, session_->requests().deadline());
}

std::optional<TimePoint> ClientCore::connection_deadline() const {
    if (!has_socket() || !last_heard_) return retry_at_;
    const TimePoint give_up = *last_heard_ + silence_limit;
    if (state_ != ConnectionState::joined) return give_up;
    const TimePoint idle_until = is_leaving_ ? leave_deadline_ : session_->next_upload();
    return std::min(
        {give_up, pacer_.next_keyframe_request(), session_->has_unsent() ? pacer_.next_batch() : idle_until});
}

std::optional<Error> ClientCore::set_input(const Record& input) {
    if (auto error = check_is_playing()) return error;
    auto error = session_->controls().hold(input);
    if (error) ++stats_.inputs_refused;
    return error;
}

std::optional<Error> ClientCore::press(std::string_view property) {
    if (auto error = check_is_playing()) return error;
    return session_->controls().press(property);
}

std::optional<Error> ClientCore::set_camera(Vec2 place) {
    if (!std::isfinite(place.x) || !std::isfinite(place.y)) return Error{"the camera's place is not finite"};
    if (session_) {
        session_->set_camera(place);
    } else {
        first_camera_ = place;
    }
    return std::nullopt;
}

std::optional<Error> ClientCore::send(const Record& event) {
    if (auto error = check_is_playing()) return error;
    if (state() == ConnectionState::closed) return Error{"the connection is closed"};
    return session_->send(event);
}

std::optional<Error> ClientCore::request(RequestId id, const Record& args, Duration timeout, TimePoint now) {
    if (options_.spectator) return Error{"a spectator makes no requests"};
    if (auto error = check_is_playing()) return error;
    if (timeout <= Duration{} || timeout > max_request_timeout)
        return Error{"a request's timeout must be above zero, and at most 24 hours"};
    if (state() != ConnectionState::closed) return session_->request(id, args, now + timeout);
    session_->requests().add({id});
    session_->requests().handle_close(closure_);
    return std::nullopt;
}

std::vector<RequestOutcome> ClientCore::take_outcomes() {
    return session_ ? session_->requests().take_outcomes() : std::vector<RequestOutcome>{};
}

std::optional<Error> ClientCore::spawn(const Record& values, const UploadOptions& uploads, TimePoint now) {
    if (options_.spectator) return Error{"a spectator owns no entities"};
    if (state() == ConnectionState::closed) return Error{"the connection is closed"};
    return owned().spawn(values, uploads, now);
}

std::optional<Error> ClientCore::set_smoothing(const Smoothing& smoothing, std::vector<KindSmoothing> kinds) {
    if (auto error = check(smoothing)) return error;
    if (auto error = session_ ? check(kinds, session_->room().schema) : check(kinds)) return error;
    // Only a smoother that is about to take a new schema can refuse, and it is given the options then.
    if (session_) std::ignore = session_->smoother().set_smoothing(smoothing, kinds);
    options_.smoothing = smoothing;
    options_.kind_smoothing = std::move(kinds);
    return std::nullopt;
}

void ClientCore::set_prediction(Prediction prediction) {
    prediction_ = std::move(prediction);
}

const Scene& ClientCore::sample(TimePoint now) {
    if (!session_) return empty_scene_;
    if (state() == ConnectionState::closed) return session_->draw_last(now);
    const Scene& scene = session_->draw(prediction_, round_trip_.smoothed(), now);
    if (session_->has_urgent_input()) pacer_.hurry();
    return scene;
}

void ClientCore::listen(Listening listening) {
    listening_ = listening;
    if (session_) session_->listen(listening);
}

void ClientCore::leave() {
    if (is_leaving_) return;
    if (state_ != ConnectionState::joined || !session_->has_unconfirmed_events()) return leave_at_once();
    is_leaving_ = true;
    closure_ = {CloseCode::normal, std::string{client_left_reason}};
    session_->requests().handle_close(closure_);
    final_updates_.push_back(finish_update(pacer_.start_update(false, {})));
    queue_final_updates();
}

std::optional<bool> ClientCore::were_events_handled() const {
    if (state_ != ConnectionState::closed) return std::nullopt;
    return is_leave_confirmed_ || !session_ || !session_->has_unconfirmed_events();
}

ConnectionState ClientCore::state() const {
    if (is_leaving_ || state_ == ConnectionState::closed) return ConnectionState::closed;
    return session_ && session_->can_draw() ? state_ : ConnectionState::connecting;
}

std::string ClientCore::seat() const {
    // An attempt that was abandoned passes on the seat that it was given.
    const bool is_kept = is_temporary(closure_.code) || (!session_ && closure_.code == CloseCode::normal);
    if (options_.spectator || (state() == ConnectionState::closed && !is_kept)) return {};
    if (!session_ || !options_.seat.empty()) return options_.seat;
    return write_seat(session_->room().name, session_->resume().token);
}

ClientStats ClientCore::stats() const {
    ClientStats stats = stats_;
    if (session_) {
        static_cast<SmoothingStats&>(stats) = session_->smoother().stats();
        const Interruptions& interruptions = session_->continuity().interruptions();
        stats.snapshots_skipped = interruptions.snapshots_skipped;
        stats.rollbacks = interruptions.rollbacks;
        stats.restarts = interruptions.restarts;
        stats.corrections = session_->corrections();
    }
    stats.round_trip = round_trip_.smoothed();
    return stats;
}

void ClientCore::handle_unreadable(TimePoint now) {
    if (state_ != ConnectionState::joined) {
        disconnect({CloseCode::malformed_message, "the server's answer is not a Tickwire message"}, now);
        return;
    }
    // Nearly all messages are snapshots, and one that went uncounted would narrow the send window for good.
    session_->handle_unreadable();
    count_snapshot(false, now);
}

void ClientCore::handle(wire::Welcome& welcome, TimePoint now) {
    if (welcome.capabilities != capability::all) {
        // Not final, since during an upgrade the next attempt may reach a newer gateway.
        disconnect({CloseCode::unavailable, "the server is older than this client: upgrade the server first"},
                   now);
        return;
    }
    // A new epoch has lost the last events.
    if (is_leaving_ && welcome.epoch != session_->resume().epoch) return disconnect(closure_, now);
    RoomInfo room = welcome.room_info();
    if (const auto refusal = refusal_of(room)) {
        disconnect(*refusal, now);
        return;
    }
    const bool has_rejoined = std::exchange(is_afresh_, false);
    if (session_) {
        welcome.restarted |= has_rejoined;
        session_->handle_welcome(std::move(room), welcome, has_rejoined || !options_.seat.empty());
    } else {
        session_.emplace(std::move(room), welcome, options_);
        session_->listen(listening_);
        if (first_camera_) session_->set_camera(*first_camera_);
    }
    if (state_ == ConnectionState::joined) pacer_.handle_later_welcome();
    if (state_ == ConnectionState::reconnecting) ++(has_rejoined ? stats_.rejoins : stats_.resumes);
    options_.seat.clear();
    // A client that joins afresh opens the room that its friends know, and keeps that name a secret.
    options_.unlisted = options_.unlisted || welcome.unlisted;
    if (opens_own_room()) options_.room = welcome.room;
    state_ = ConnectionState::joined;
    outage_.reset();
}

void ClientCore::handle(wire::Snapshot& snapshot, TimePoint now) {
    if (state_ != ConnectionState::joined) {
        disconnect({CloseCode::out_of_turn, "the server sent a snapshot before its Welcome"}, now);
        return;
    }
    if (is_leaving_) return count_snapshot(true, now);
    unpacker_.unpack(snapshot);
    count_snapshot(session_->handle_snapshot(snapshot, round_trip_.smoothed(), now), now);
}

void ClientCore::handle(wire::Pong pong, TimePoint now) {
    round_trip_.handle_pong(pong.ping, now);
}

ClientCore::Send ClientCore::finish_update(wire::Update update) {
    session_->write(update);
    update.leaves = is_leaving_ && !session_->has_unsent();
    packer_.pack(update);
    return {wire::encode(std::move(update))};
}

void ClientCore::count_snapshot(bool was_decoded, TimePoint now) {
    ++stats_.snapshots;
    if (pacer_.handle_snapshot(was_decoded, now)) ++stats_.keyframes_requested;
}

std::optional<Closure> ClientCore::refusal_of(const RoomInfo& room) const {
    if (const auto error = room.rates.is_valid() ? check(room.schema) : Error{"the rates are out of range"}) {
        return Closure{CloseCode::malformed_message, "the server's Welcome is wrong: " + error->message};
    }
    // A resume sends the name back in a string field, which must be UTF-8.
    if (!room.name.empty() && !is_valid_name(room.name))
        return Closure{CloseCode::malformed_message, "the server's Welcome has an invalid room name"};
    if (const auto error = check(options_.kind_smoothing, room.schema))
        return Closure{CloseCode::normal, error->message};
    return std::nullopt;
}

std::optional<Error> ClientCore::check_is_playing() const {
    if (!session_) return Error{"the room has not been joined yet"};
    if (options_.spectator) return Error{"a spectator has no input, and sends no events"};
    return std::nullopt;
}

void ClientCore::hang_up(CloseCode code) {
    if (state_ == ConnectionState::closed) return;
    if (state_ == ConnectionState::joined) queue_final_updates();
    const bool had_socket = has_socket();
    lose_socket({CloseCode::normal, std::string{client_left_reason}}, {});
    if (!is_leaving_) closure_.code = code;
    if (had_socket) command_ = Disconnect{closure_};
}

/// The shell may not run for long enough to pace them. Events that are small all fit.
void ClientCore::queue_final_updates() {
    while (session_->has_unsent() &&
           final_updates_.size() < limits::unconfirmed_events / limits::events_per_message)
        final_updates_.push_back(finish_update(pacer_.start_update(false, {})));
}

void ClientCore::disconnect(Closure closure, TimePoint now) {
    command_ = Disconnect{closure};
    lose_socket(std::move(closure), now);
}

void ClientCore::lose_socket(Closure closure, TimePoint now) {
    if (!is_leaving_) closure_ = std::move(closure);
    is_afresh_ = should_join_afresh();
    if (is_afresh_) {
        options_.seat.clear();
        state_ = session_ ? ConnectionState::reconnecting : ConnectionState::connecting;
        retry_at_ = now;
        return;
    }
    state_ = ConnectionState::closed;
    retry_at_.reset();
    // A first attempt that fails is reported at once, since most likely the address is wrong. But a seat that
    // has been reserved is known to be there, and cannot be taken twice.
    if (!session_ && options_.reservation.empty()) return;
    if (is_temporary(closure_.code) || (options_.rejoin && closure_.reason == host_gone_reason))
        plan_retry(now);
    if (session_ && state_ == ConnectionState::closed) session_->requests().handle_close(closure_);
}

bool ClientCore::should_join_afresh() const {
    if (is_afresh_ || is_temporary(closure_.code) || closure_.code == CloseCode::normal) return false;
    return !options_.seat.empty() || (options_.rejoin && closure_.code == CloseCode::seat_expired);
}

void ClientCore::plan_retry(TimePoint now) {
    if (!outage_)
        outage_.emplace(
            Outage{Backoff{session_ ? session_->resume().token : options_.reservation, now}, now});
    const Duration left = options_.reconnect_for - (now - outage_->start);
    if (left <= Duration{}) return;
    state_ = session_ ? ConnectionState::reconnecting : ConnectionState::connecting;
    retry_at_ = now + std::min(outage_->backoff.next_wait(), left);
}

}  // namespace tickwire
