#pragma once

#include "services/simulation/membership/membership.hpp"

#include <utility>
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

    /// An answer of success waits until the room is open, since a host may yet refuse its options. All
    /// answers wait until a durable creation has been stored.
    void send_answers(bool is_open);

    [[nodiscard]] const std::optional<v1::RoomCommand>& creation() const { return creation_; }
    /// Returns whether answers were waiting for that.
    bool handle_creation_stored() { return std::exchange(awaits_store_, false); }
    /// Reserves the seats and sets the lock of a command that an earlier owner has stored.
    void repeat_creation(const v1::RoomCommand& command, TimePoint now);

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
    std::optional<v1::RoomCommand> creation_;
    bool awaits_store_ = false;
    std::vector<Answer> answers_;
};

}  // namespace tickwire
