#pragma once

#include "services/simulation/membership/membership.hpp"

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

    /// Follows the start of the game, if the command creates the room. `existing` are the settings of a room
    /// that existed before. `is_open` is as in `Room`. Whatever the Game throws passes through.
    void run(MemberKey sender, const v1::RoomCommand& command,
             const std::optional<v1::RoomSettings>& existing, bool is_open, TimePoint now);

    /// An answer of success waits until the room is open, since a host may yet refuse its options.
    void send_answers(bool is_open);

private:
    struct Answer {
        MemberKey sender;
        bool was_open = false;
        std::optional<Closure> failure;
    };

    [[nodiscard]] std::optional<Closure> carry_out(const v1::RoomCommand& command,
                                                   const std::optional<v1::RoomSettings>& existing,
                                                   TimePoint now);

    std::string room_name_;
    Lifecycle& lifecycle_;
    Membership& membership_;
    GatewaySessions& sessions_;
    bool has_been_open_ = false;
    std::vector<Answer> answers_;
};

}  // namespace tickwire
