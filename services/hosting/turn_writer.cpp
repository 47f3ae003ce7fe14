#include "services/hosting/turn_writer.hpp"

#include "proto/mapping/mapping.hpp"
#include "proto/model/detail.hpp"
#include "services/hosting/timer_data.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// A client's default time limit for a join. It bounds how long an unanswered request is kept.
constexpr Duration admission_timeout = std::chrono::seconds{10};

void write_texts(const TextMap& options, const TextMap& claims, auto& call) {
    call.mutable_options()->insert(options.begin(), options.end());
    call.mutable_claims()->insert(claims.begin(), claims.end());
}

void write_picture(const Picture& picture, v1::Call::Picture& message) {
    for (const FrameTime moment : picture.moments) message.add_moments(moment - FrameTime{});
    for (const Picture::Position& position : picture.positions) {
        v1::Call::Picture::Position& written = *message.add_positions();
        written.set_id(position.id);
        written.set_teleports(position.teleports);
        written.set_offset(static_cast<std::uint32_t>(position.offset));
        written.mutable_numbers()->Add(position.numbers.begin(), position.numbers.end());
    }
}

}  // namespace

void write_exact(const Record& record, v1::Record& message) {
    message.mutable_numbers()->Add(record.numbers().begin(), record.numbers().end());
    for (const Blob& blob : record.blobs()) to_proto(blob, *message.add_blobs());
}

v1::Call& TurnWriter::add_call() {
    has_calls_ = true;
    return *turn_.add_calls();
}

void TurnWriter::write_seen(const Player& player, auto& call) const {
    call.set_seen(player.seen - FrameTime{});
    const Picture& picture = state_.picture_at(player.seen);
    if (!picture.is_empty()) write_picture(picture, *call.mutable_picture());
}

v1::Turn TurnWriter::take_turn() {
    has_calls_ = has_seat_change_ = false;
    return std::exchange(turn_, {});
}

void TurnWriter::open(const DriverOptions& options) {
    v1::Call::Open& call = *add_call().mutable_open();
    call.set_name(options.room_name);
    call.set_first_entity(options.first_id);
    if (game_.revision == 0) return;
    call.set_max_entities(static_cast<std::uint32_t>(options.max_entities));
    call.set_seed(options.seed);
    call.mutable_options()->insert(options.room_options.begin(), options.room_options.end());
}

void TurnWriter::set_connected(PlayerId player, bool is_connected) {
    v1::Call::SetConnected& call = *add_call().mutable_set_connected();
    call.set_player(player);
    call.set_connected(is_connected);
}

void TurnWriter::begin_frame(Frame frame) {
    frame_ = frame;
    while (!waiting_.empty() &&
           game_.rates.duration_of(frame - waiting_.begin()->second.since) > admission_timeout)
        waiting_.extract(waiting_.begin()).mapped().request.refuse("the game's host gave no answer");
}

void TurnWriter::hold_admissions(bool holds) {
    holds_admissions_ = holds;
    if (holds) return;
    for (JoinRequest& request : std::exchange(held_, {})) admit(std::move(request));
}

void TurnWriter::admit(JoinRequest request) {
    if (holds_admissions_) return held_.push_back(std::move(request));
    if (!game_.admits) return request.accept();
    v1::Call::Admit& call = *add_call().mutable_admit();
    call.set_request(++last_request_);
    call.set_spectator(request.is_spectator);
    write_texts(request.options, request.claims, call);
    waiting_.emplace(last_request_, Waiting{std::move(request), frame_});
}

void TurnWriter::join(Player& player) {
    has_seat_change_ = true;
    v1::Call::Join& call = *add_call().mutable_join();
    call.set_player(player.id);
    write_texts(player.options, player.claims, call);
    for (const std::string& group : player.groups) call.add_groups(group);
}

void TurnWriter::leave(Player& player) {
    has_seat_change_ = true;
    add_call().mutable_leave()->set_player(player.id);
}

void TurnWriter::apply_input(Player& player, const Record& input) {
    if (!rules_.has_apply_input) return;
    v1::Call::ApplyInput& call = *add_call().mutable_apply_input();
    call.set_player(player.id);
    write_exact(input, *call.mutable_input());
    write_seen(player, call);
    if (stamp_ != frame_) call.set_stamp(static_cast<std::uint64_t>(stamp_));
}

void TurnWriter::handle_event(Player& player, const Record& event) {
    v1::Call::HandleEvent& call = *add_call().mutable_handle_event();
    call.set_player(player.id);
    call.set_kind(static_cast<std::uint32_t>(index_of(event.kind(), game_.definition.schema.events).value()));
    write_exact(event, *call.mutable_values());
    if (!rules_.has_apply_input) write_seen(player, call);
}

void TurnWriter::handle_request(Player& player, Request request) {
    v1::Call::HandleRequest& call = *add_call().mutable_handle_request();
    call.set_player(player.id);
    call.set_request(request.number_);
    const auto kind = std::ranges::find(game_.definition.schema.requests, request.kind);
    call.set_kind(static_cast<std::uint32_t>(kind - game_.definition.schema.requests.begin()));
    write_exact(request.args, *call.mutable_args());
    if (!rules_.has_apply_input) write_seen(player, call);
}

void TurnWriter::handle_timer(const std::string& name, const Record& data) {
    v1::Call::HandleTimer& call = *add_call().mutable_handle_timer();
    call.set_name(name);
    call.set_id(data.get(timer_data::id));
    call.set_data(data.get(timer_data::bytes));
    if (game_.revision >= saving_revision) fired_.set(frame_, {name, data});
}

void TurnWriter::tick() {
    has_calls_ = has_calls_ || rules_.has_tick;
    turn_.add_calls()->mutable_tick()->set_frame(static_cast<std::uint64_t>(frame_));
}

void TurnWriter::handle_report(const v1::Report& report, Frame frame) {
    for (const v1::Report::Answer& answer : report.answers()) handle_answer(answer);
    while (fired_.pop_due(frame)) {
    }
    // The host will skip the call of a timer that it has cancelled or replaced.
    for (const v1::Report::Timer& timer : report.timers()) fired_.cancel(timer.name());
}

void TurnWriter::handle_answer(const v1::Report::Answer& answer) {
    auto waiting = waiting_.extract(answer.request());
    if (!waiting) return;
    JoinRequest& request = waiting.mapped().request;
    for (const auto& option : answer.options()) request.options[option.first] = option.second;
    request.groups.assign(answer.groups().begin(), answer.groups().end());
    request.sees_all = answer.sees_all();
    answer.has_refusal() ? request.refuse(answer.refusal()) : request.accept();
}

}  // namespace tickwire
