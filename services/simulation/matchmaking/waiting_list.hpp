#pragma once

#include <tickwire/closure.hpp>
#include <tickwire/queue.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>

namespace tickwire {

/// One connection that waits for a match.
struct Waiter {
    std::uint64_t gateway = 0;
    std::uint64_t connection = 0;
    std::string key;
    /// Its rating is 0 until `unrated_claims` is empty.
    Ticket::Player player;
    std::optional<TextMap> unrated_claims;
    /// Empty for a player who waits alone.
    std::string party;
    std::size_t party_size = 1;
    /// When this connection came, and when the first with its key did.
    TimePoint entered{};
    TimePoint since{};
    TimePoint next_progress{};
};

/// The players in one queue, and their parties.
class WaitingList {
public:
    static constexpr std::size_t max_players = 10'000;
    /// How long a player whose connection was lost keeps the time that they have waited.
    static constexpr Duration place_held_for = std::chrono::seconds{30};

    /// Never reused, so that an answer which was long in coming cannot be taken for another waiter's.
    using Id = std::uint64_t;

    struct Tickets {
        /// The longest waiting first.
        std::vector<Ticket> tickets;
        /// For each ticket, its players.
        std::vector<std::vector<Id>> waiters;
    };

    /// The waiters that have the newcomer's key or sub. A player waits only once.
    [[nodiscard]] std::vector<Id> rivals_of(const Waiter& newcomer) const;
    /// Returns why the newcomer, who has no rival, cannot wait.
    [[nodiscard]] std::optional<Closure> add(Waiter newcomer);
    void remove(Id id);
    /// Precedes `remove`.
    void hold_place(Id id, TimePoint now);
    void release_places(TimePoint now);

    /// 0 if nobody waits with the key.
    [[nodiscard]] Id id_of(const std::string& key) const;
    /// Null if the waiter has gone.
    [[nodiscard]] Waiter* find(Id id);
    /// How many of the waiter's party have yet to come.
    [[nodiscard]] std::size_t missing_with(const Waiter& waiter) const;
    /// How long the waiter's ticket has waited, which is not at all while anyone is missing.
    [[nodiscard]] Duration ticket_wait_of(const Waiter& waiter, TimePoint now) const;
    /// Of those whose players are all here and rated.
    [[nodiscard]] Tickets tickets(TimePoint now) const;

    [[nodiscard]] auto begin() { return waiters_.begin(); }
    [[nodiscard]] auto end() { return waiters_.end(); }
    [[nodiscard]] std::size_t size() const { return waiters_.size(); }

private:
    struct Place {
        TimePoint since;
        TimePoint expires;
    };

    [[nodiscard]] std::optional<Closure> refusal_of(const Waiter& newcomer) const;
    /// Has the party's progress sent soon.
    void touch(const std::vector<Id>& party);

    Id last_id_ = 0;
    std::map<Id, Waiter> waiters_;
    std::unordered_map<std::string, Id> by_key_;
    std::unordered_map<std::string, Id> by_sub_;
    std::unordered_map<std::string, std::vector<Id>> parties_;
    /// By key.
    std::unordered_map<std::string, Place> places_;
};

}  // namespace tickwire
