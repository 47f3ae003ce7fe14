#pragma once

#include "proto/mapping/mapping.hpp"
#include "services/simulation/fixed_step.hpp"
#include "services/simulation/game_runner.hpp"

#include <tickwire/closure.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tickwire {

/// Sends one member away, or all if there is no `member`.
[[nodiscard]] v1::RoomMessage make_dismissal(const v1::MemberId* member, const Closure& closure);

/// One match: who is in it, when it steps, and what it tells the gateways. Nothing that its Game throws
/// leaves the room; it closes instead.
class Room {
public:
    struct Options {
        std::string name;
        Rates rates;
        std::uint64_t epoch = 1;
    };

    /// The definition and the counters must outlive the room.
    Room(const GameDefinition& definition, Options options, SimulationStats& counters, TimePoint now);

    void handle(const v1::DoorMessage& message);
    void handle(const v1::MemberMessage& message);
    void advance(TimePoint now);

    /// Serialized RoomMessages. To be taken after each of the calls above.
    [[nodiscard]] std::vector<std::string> take_messages() { return std::exchange(outbox_, {}); }
    [[nodiscard]] TimePoint deadline() const { return step_.deadline(); }

    [[nodiscard]] bool is_over() const { return members_.empty(); }
    /// What the Game threw, if that ended the room.
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }
    [[nodiscard]] std::size_t player_count() const { return runner_ ? runner_->player_count() : 0; }

private:
    void guard(const auto& action);
    void enter(const v1::MemberId& member, const v1::DoorMessage::Enter& request);
    void leave(const v1::MemberId& member);
    void welcome(const v1::MemberId& member, PlayerId player);
    void publish_if_due(Frame frame);
    void send(v1::RoomMessage message);

    const GameDefinition& definition_;
    Options options_;
    SimulationStats& counters_;
    FixedStep step_;
    /// Made by the first member to enter.
    std::optional<GameRunner> runner_;
    /// Spectators map to 0.
    std::map<MemberKey, PlayerId> members_;
    PlayerId last_player_ = 0;
    Frame next_publication_ = 0;
    std::vector<std::string> outbox_;
    std::optional<std::string> failure_;
};

}  // namespace tickwire
