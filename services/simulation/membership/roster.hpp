#pragma once

#include "proto/model/member.hpp"
#include "services/simulation/publishing/seat_writer.hpp"

#include <tickwire/state.hpp>
#include <tickwire/text_map.hpp>

#include <map>
#include <optional>
#include <string>
#include <utility>

namespace tickwire {

/// Compares in constant time, so that timing does not reveal how much of a guess was right.
[[nodiscard]] bool is_same_secret(const std::string& secret, const std::string& guess);

/// Who is in a room. A member is a connection. A seat belongs to a player, and outlasts the player's
/// connections.
class Roster {
public:
    struct Member {
        bool is_spectator = false;
        /// False until the Game has accepted the member.
        bool is_admitted = false;
        PlayerId player = 0;
        /// The last event that the client has, if it is resuming in the same epoch.
        std::optional<std::uint64_t> last_event;
        /// As in `Resume` of client.proto.
        std::uint32_t attempt = 0;
        std::uint32_t takeovers = 0;
        /// The member is resuming, but the room has restarted since the member was in it.
        bool has_missed_restart = false;
        /// The resume token for the seat that the member is waiting for, and the player's id before the room
        /// moved, or 0.
        std::string token;
        PlayerId former_player = 0;
        /// The claim that names the player, or empty.
        std::string sub;
        /// As in `Join` of client.proto.
        std::uint64_t capabilities = 0;
        /// What the Game has granted a spectator, or a reservation a newcomer. A player's groups are in its
        /// `Player`.
        std::vector<std::string> groups;
        bool sees_all = false;
        /// Set for a player who has come by quick join.
        std::optional<TextMap> quick_filter;
        SeatWriter writer;
    };

    struct Seat {
        std::string token;
        /// The member who is in the seat. With no holder, the seat is held until it expires.
        std::optional<MemberKey> holder;
        TimePoint expires{};
        /// See `EventPublisher`.
        std::uint64_t private_events = 0;
        /// As in `Welcome` of client.proto.
        std::uint32_t takeovers = 0;
        /// How far the next takeover raises that count.
        std::uint32_t takeover_step = 1;
    };

    /// Ids below `first_player` were given out by the room's earlier owners.
    explicit Roster(PlayerId first_player) : first_player_(first_player), next_player_(first_player) {}

    /// The key must be new.
    Member& add(MemberKey key, Member member);
    /// The member's seat, if any, is held until `expires`.
    void remove(MemberKey key, TimePoint expires);

    /// Gives a member a new seat.
    PlayerId seat(MemberKey key);
    /// Gives a member a seat that has no holder.
    void reseat(MemberKey key, PlayerId player, std::uint32_t takeovers);
    /// The seat must have no holder.
    void unseat(PlayerId player);
    /// Adds a seat from a checkpoint.
    void hold(PlayerId player, Seat seat) { seats_[player] = std::move(seat); }
    void set_expiry(PlayerId player, TimePoint expires) { seats_.at(player).expires = expires; }

    /// Does nothing if the player has no seat.
    void count_private_events(PlayerId player, std::uint64_t count);

    /// Each of these returns null, or 0, if nothing is found.
    [[nodiscard]] Member* find(MemberKey key);
    [[nodiscard]] const Seat* seat_of(PlayerId player) const;
    [[nodiscard]] PlayerId player_of(MemberKey key) const;
    [[nodiscard]] PlayerId player_with(const std::string& token) const;
    [[nodiscard]] PlayerId expired_player(TimePoint now) const;

    [[nodiscard]] const std::map<MemberKey, Member>& members() const { return members_; }
    [[nodiscard]] std::map<MemberKey, Member>& members() { return members_; }
    [[nodiscard]] const std::map<PlayerId, Seat>& seats() const { return seats_; }
    [[nodiscard]] PlayerId next_player() const { return next_player_; }
    /// How often a seat has been given or taken away.
    [[nodiscard]] std::uint64_t change_count() const { return change_count_; }
    [[nodiscard]] std::size_t seat_count() const { return seats_.size(); }
    [[nodiscard]] std::size_t spectator_count() const { return spectator_count_; }
    /// The seats, plus the new players who are waiting for the Game's answer.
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
