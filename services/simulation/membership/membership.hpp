#pragma once

#include "services/simulation/checkpoint/membership_coding.hpp"
#include "services/simulation/membership/roster.hpp"
#include "services/simulation/placing/reservations.hpp"
#include "services/simulation/players/players.hpp"
#include "services/simulation/publishing/publisher.hpp"
#include "services/simulation/room/lifecycle.hpp"

#include <optional>
#include <set>
#include <string>

namespace tickwire {

/// The rules by which members enter a room, resume their seats and leave. It keeps the roster, replies to the
/// members through the publisher, and tells the Game through the players. Whatever the Game throws passes
/// through.
class Membership {
public:
    /// How long the gateways get to announce their members to a room's new owner.
    static constexpr Duration announcement_time = std::chrono::seconds{2};

    struct Options {
        std::string room_name;
        std::uint64_t epoch = 1;
        PlayerId first_player = 1;
        std::size_t max_spectators = 0;
    };

    /// All the references must outlive this.
    Membership(const GameDefinition& definition, Options options, const Lifecycle& lifecycle,
               Publisher& publisher, Players& players, TimePoint now);

    // Entering takes three steps, so that the room can create its game between the first two. `opens_room`
    // says that the room had no game when the request came.

    /// Settles a resume, and any refusal that needs no game. Returns true if it has added a newcomer instead.
    [[nodiscard]] bool enter(MemberKey key, const v1::Request::Enter& request, bool opens_room);
    /// Passes the newcomer to `Game::admit`. Returns false if the room is full or locked, and has refused.
    [[nodiscard]] bool ask_game(MemberKey key, const v1::Request::Enter& request, bool opens_room);
    /// Ignores an answer that is repeated, or whose member has gone. `rules` are the game's. `metadata` is
    /// the room's, or null if it is not known yet.
    void handle_answer(command::Answer answer, Rules rules, const TextMap* metadata);

    /// Reserves all the seats, or returns why it reserves none.
    [[nodiscard]] std::optional<Closure> reserve(const Reservations::Terms& seats, TimePoint now);
    /// Until then, a room that has had no player does not count as empty.
    void await_first_player(TimePoint until);

    void leave(MemberKey key, const v1::Request::Leave& how, TimePoint now);
    /// The player leaves once the Game has had their waiting events, at its own pace. If a newcomer needs the
    /// seat sooner, the Game gets the rest at once.
    void leave_after_events(PlayerId player);
    /// The gateway's members leave, and their seats are held.
    void lose_gateway(std::uint64_t gateway, TimePoint now);
    /// The player leaves at once, and the connection is closed after the next snapshot.
    void kick(PlayerId player, const std::string& reason);
    /// Closes every member's connection. The Game is not told.
    void dismiss_all(const Closure& closure);
    /// Closes every member's connection, and frees every seat.
    void evict_all(const Closure& closure);
    /// Frees the seats whose grace time is over.
    void advance(TimePoint now);

    void set_locked(bool is_locked) { is_locked_ = is_locked; }
    [[nodiscard]] bool is_locked() const { return is_locked_; }
    [[nodiscard]] std::size_t capacity() const { return definition_.capacity; }
    /// The seats that are taken, held or reserved.
    [[nodiscard]] std::size_t taken_count() const {
        return roster_.reserved_count() + reservations_.unused_count();
    }
    /// The seats that a newcomer could get now.
    [[nodiscard]] std::size_t free_count() const;
    /// See `Vacancies.Room.refusals`.
    [[nodiscard]] std::uint32_t quick_refusals() const { return quick_refusals_; }
    /// Nobody is here, no seat is held, and nobody is expected.
    [[nodiscard]] bool is_empty() const {
        return roster_.is_empty() && !expects_anyone() && publisher_.farewells().is_empty();
    }
    /// No seat is held and nobody is expected, so `advance` has nothing to do.
    [[nodiscard]] bool is_settled() const;
    [[nodiscard]] const Roster& roster() const { return roster_; }
    [[nodiscard]] Roster& roster() { return roster_; }
    [[nodiscard]] const Reservations& reservations() const { return reservations_; }
    [[nodiscard]] Reservations& reservations() { return reservations_; }

    [[nodiscard]] SavedMembership save() const;
    /// Holds the saved seats for their players. Without a handover this is a rollback: the clients are told a
    /// new epoch, and number their inputs and events afresh.
    void restore(const SavedMembership& saved, bool was_handed_over, TimePoint now);
    /// A host has confirmed the restore, and only now can the players come back. Those who have no token had
    /// left already, and the rules are told so.
    void handle_host_restore(TimePoint now);

private:
    [[nodiscard]] bool expects_anyone() const {
        return announcement_deadline_ || first_player_deadline_ || !reservations_.is_empty();
    }
    /// 0 if no seat is that player's.
    [[nodiscard]] PlayerId player_named(const std::string& sub) const;
    [[nodiscard]] TimePoint restored_expiry(TimePoint now) const;
    [[nodiscard]] bool screen_player(MemberKey key, const v1::Request::Enter& request);
    [[nodiscard]] bool screen_reservation(MemberKey key, const v1::Request::Enter& request);
    [[nodiscard]] bool screen_sub(MemberKey key, const v1::Request::Enter& request);
    [[nodiscard]] bool screen_spectator(MemberKey key);
    [[nodiscard]] std::optional<Closure> refusal_of_new_player(std::size_t others) const;
    /// In a takeover the client is new, and knows nothing of what the seat's earlier clients have sent.
    void resume(MemberKey key, PlayerId player, const v1::Request::Enter& request, bool is_takeover);
    void add(MemberKey key, const v1::Request::Enter& request);
    void welcome(MemberKey key);
    void dismiss(MemberKey key, const Closure& closure);
    void unseat(PlayerId player);
    void finish_leaving(bool is_urgent);

    const GameDefinition& definition_;
    Options options_;
    const Lifecycle& lifecycle_;
    Publisher& publisher_;
    Players& players_;
    Roster roster_;
    Reservations reservations_{roster_};
    /// As in `SavedMembership`.
    std::uint64_t first_epoch_;
    std::uint64_t client_epoch_;
    bool is_locked_ = false;
    std::uint32_t quick_refusals_ = 0;
    /// See `leave_after_events`.
    std::set<PlayerId> leaving_;
    /// Until then, gateways may still announce the room's earlier members, or the member it was opened for.
    std::optional<TimePoint> announcement_deadline_;
    std::optional<TimePoint> first_player_deadline_;
};

}  // namespace tickwire
