#pragma once

#include "services/simulation/room/membership.hpp"

#include <vector>

namespace tickwire {

/// Carries out the RoomCommands that reach a room, and answers them.
class CommandRunner {
public:
    /// All the references must outlive this.
    CommandRunner(std::string room_name, Lifecycle& lifecycle, Membership& membership,
                  GatewaySessions& sessions)
        : room_name_(std::move(room_name)),
          lifecycle_(lifecycle),
          membership_(membership),
          sessions_(sessions) {}

    /// Follows the start of the game, if the command creates the room. `was_open` says that the room had a
    /// game before. Whatever the Game throws passes through.
    void run(MemberKey sender, const v1::RoomCommand& command, bool was_open, TimePoint now);

    /// The game has shown that it runs. Until then a host may yet refuse the room, so the answers wait.
    void handle_game_running() { is_game_running_ = true; }
    void send_answers();

private:
    struct Answer {
        MemberKey sender;
        bool was_open = false;
        std::optional<Closure> failure;
    };

    [[nodiscard]] std::optional<Closure> carry_out(const v1::RoomCommand& command, bool was_open,
                                                   TimePoint now);

    std::string room_name_;
    Lifecycle& lifecycle_;
    Membership& membership_;
    GatewaySessions& sessions_;
    bool is_game_running_ = false;
    std::vector<Answer> answers_;
};

}  // namespace tickwire
