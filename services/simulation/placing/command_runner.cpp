#include "services/simulation/placing/command_runner.hpp"

#include "services/bus/room_command.hpp"

namespace tickwire {

void CommandRunner::run(MemberKey sender, const v1::RoomCommand& command, bool was_open, TimePoint now) {
    // The sender repeats the command once the room has been vacated, and so opens it again.
    const bool is_for_next_room = was_open && command.has_create() && lifecycle_.is_ending();
    if (is_for_next_room || lifecycle_.phase() == Lifecycle::Phase::deserted) return;
    // Added first, so that the sender is answered even if the Game throws.
    answers_.push_back({sender, was_open});
    answers_.back().failure = carry_out(command, was_open, now);
}

void CommandRunner::send_answers() {
    std::erase_if(answers_, [this](Answer& answer) {
        if (!answer.failure && !is_game_running_) {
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

std::optional<Closure> CommandRunner::carry_out(const v1::RoomCommand& command, bool was_open,
                                                TimePoint now) {
    if (auto flaw = check_command(command)) return flaw;
    if (!command.has_create() && (!was_open || lifecycle_.has_ended()))
        return Closure{CloseCode::room_closed, "there is no room '" + room_name_ + "'"};
    if (lifecycle_.has_ended()) return Closure{CloseCode::refused, lifecycle_.closure().reason};

    if (auto refusal = membership_.reserve(command.reserve(), now)) return refusal;
    if (command.has_create()) membership_.await_first_player(now + seat_wait(command.create().wait_ms()));
    if (command.has_lock()) membership_.set_locked(command.lock());
    if (command.has_kick()) membership_.kick(command.kick().player(), command.kick().reason());
    if (command.has_close()) lifecycle_.request_close(command.close().reason(), false);
    return std::nullopt;
}

}  // namespace tickwire
