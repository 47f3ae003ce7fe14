#include "services/simulation/placing/command_runner.hpp"

#include "proto/model/room_texts.hpp"
#include "services/bus/room_command.hpp"

namespace tickwire {
namespace {

bool are_same(const v1::RoomSettings& a, const v1::RoomSettings& b) {
    return a.unlisted() == b.unlisted() && a.open_to_quick_join() == b.open_to_quick_join() &&
           to_text_map(a.options()) == to_text_map(b.options());
}

}  // namespace

void CommandRunner::run(MemberKey sender, const v1::RoomCommand& command,
                        const std::optional<v1::RoomSettings>& existing, bool is_open, TimePoint now) {
    has_been_open_ = has_been_open_ || is_open;
    // The sender repeats the command once the room has been vacated, and so opens it again.
    const bool is_for_next_room = existing && command.has_create() && lifecycle_.is_ending();
    if (is_for_next_room || lifecycle_.phase() == Lifecycle::Phase::deserted) return;
    // Added first, so that the sender is answered even if the Game throws.
    answers_.push_back({sender, existing.has_value()});
    answers_.back().failure = carry_out(command, existing, now);
    if (existing || !command.has_create()) return;
    // A room without its seats and its lock would be open to anyone.
    if (answers_.back().failure) return lifecycle_.refuse(answers_.back().failure->reason);
    if (!command.create().is_durable()) return;
    creation_ = command;
    awaits_store_ = true;
}

void CommandRunner::repeat_creation(const v1::RoomCommand& command, TimePoint now) {
    // The store may hold anything, and a newer build of the game may have fewer seats.
    if (check_command(command) || membership_.reserve(command.reserve(), now)) return;
    membership_.set_locked(command.lock());
    creation_ = command;
}

void CommandRunner::send_answers(bool is_open) {
    has_been_open_ = has_been_open_ || is_open;
    if (awaits_store_ && !lifecycle_.has_ended()) return;
    std::erase_if(answers_, [this](Answer& answer) {
        if (!answer.failure && !has_been_open_) {
            if (!lifecycle_.has_ended()) return false;
            answer.failure = {CloseCode::refused, lifecycle_.closure().reason};
        }
        v1::Reply reply;
        v1::CommandOutcome& outcome = *reply.mutable_outcome();
        outcome.set_was_open(answer.was_open);
        if (answer.failure) {
            outcome.set_code(static_cast<std::uint32_t>(answer.failure->code));
            outcome.set_reason(answer.failure->reason);
        }
        if (sessions_.has_session(answer.sender.gateway)) sessions_.reply(answer.sender, std::move(reply));
        return true;
    });
}

std::optional<Closure> CommandRunner::carry_out(const v1::RoomCommand& command,
                                                const std::optional<v1::RoomSettings>& existing,
                                                TimePoint now) {
    if (auto flaw = check_command(command)) return flaw;
    if (!command.has_create() && (!existing || lifecycle_.has_ended()))
        return Closure{CloseCode::room_not_found, "there is no room '" + room_name_ + "'"};
    if (lifecycle_.has_ended()) return Closure{CloseCode::refused, lifecycle_.closure().reason};
    if (existing && command.create().must_be_new())
        return Closure{CloseCode::room_exists, "the room exists already"};
    if (existing && command.has_create() && !are_same(*existing, command.create().settings()))
        return Closure{CloseCode::room_exists, "room '" + room_name_ + "' exists with other settings"};

    if (auto refusal = membership_.reserve(command.reserve(), now)) return refusal;
    if (command.has_create()) membership_.await_first_player(now + seat_wait(command.create().wait_ms()));
    if (command.has_lock()) membership_.set_locked(command.lock());
    if (command.has_kick()) membership_.kick(command.kick().player(), command.kick().reason());
    if (command.has_close()) lifecycle_.request_close(command.close().reason(), false);
    return std::nullopt;
}

}  // namespace tickwire
