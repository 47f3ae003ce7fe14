#pragma once

#include "services/bus/member.hpp"

#include <tickwire/state.hpp>

#include <map>
#include <optional>
#include <string>
#include <utility>

namespace tickwire {

/// Who is in a room. A member is a connection; a seat is a player, and outlasts its connections.
class Roster {
public:
    struct Member {
        bool is_spectator = false;
        /// False until the Game has answered.
        bool is_admitted = false;
        PlayerId player = 0;
        /// Where its events start, if it is resuming in the same epoch.
        std::optional<std::uint64_t> last_event;
        /// As in `Resume` of client.proto.
        std::uint32_t attempt = 0;
        /// It was in an earlier life of the room.
        bool has_missed_restart = false;
        /// For the seat that it is waiting for, with the id that it had before the room moved, if any.
        std::string token;
        PlayerId former_player = 0;
    };

    struct Seat {
        std::string token;
        /// Without one, the seat is held until it expires.
        std::optional<MemberKey> holder;
        TimePoint expires{};
    };

    /// Lower ids are those of earlier owners.
    explicit Roster(PlayerId first_player) : first_player_(first_player), next_player_(first_player) {}

    /// The key must be new.
    Member& add(MemberKey key, Member member);
    /// Its seat, if it has one, is held until `expires`.
    void remove(MemberKey key, TimePoint expires);

    /// Gives a member a new seat.
    PlayerId seat(MemberKey key);
    /// Gives a member a seat that has no holder.
    void reseat(MemberKey key, PlayerId player);
    /// The seat must have no holder.
    void unseat(PlayerId player);
    /// Adds a seat from a checkpoint.
    void hold(PlayerId player, std::string token, TimePoint expires);

    /// These are null, or 0, if there is none.
    [[nodiscard]] Member* find(MemberKey key);
    [[nodiscard]] const Seat* seat_of(PlayerId player) const;
    [[nodiscard]] PlayerId player_with(const std::string& token) const;
    [[nodiscard]] PlayerId expired_player(TimePoint now) const;

    [[nodiscard]] const std::map<MemberKey, Member>& members() const { return members_; }
    [[nodiscard]] const std::map<PlayerId, Seat>& seats() const { return seats_; }
    [[nodiscard]] PlayerId next_player() const { return next_player_; }
    /// How often a seat has been given or taken away.
    [[nodiscard]] std::uint64_t change_count() const { return change_count_; }
    [[nodiscard]] std::size_t seat_count() const { return seats_.size(); }
    [[nodiscard]] std::size_t spectator_count() const { return spectator_count_; }
    /// Seats, and would-be players whom the Game has yet to answer. Each is counted exactly once.
    [[nodiscard]] std::size_t reserved_count() const;
    [[nodiscard]] bool is_empty() const { return members_.empty() && seats_.empty(); }

private:
    std::map<MemberKey, Member> members_;
    std::map<PlayerId, Seat> seats_;
    PlayerId first_player_;
    PlayerId next_player_;
    std::size_t spectator_count_ = 0;
    std::uint64_t change_count_ = 0;
};

}  // namespace tickwire
