#pragma once

#include "services/simulation/matchmaking/match_ledger.hpp"
#include "services/simulation/matchmaking/waiting_list.hpp"
#include "services/simulation/simulation_options.hpp"

#include <tickwire/v1/host.pb.h>

#include <deque>

namespace tickwire {

/// One queue of one game. It has its players rated and grouped, stores the matches, and only then tells the
/// players. Nothing but the ledger has to outlive it, since gateways announce their clients again.
class Queue final : private MatchLedger::Listener {
public:
    static constexpr Duration round_interval = std::chrono::milliseconds{250};
    static constexpr Duration progress_interval = std::chrono::seconds{1};
    /// For the game's `rate` and `group`.
    static constexpr Duration answer_timeout = std::chrono::seconds{10};
    /// How many players are being rated at once. Each has a call of their own, so that a slow answer turns
    /// nobody else away. A C++ game's calls wait for the few background threads, and that time counts.
    static constexpr std::size_t max_hosted_ratings = 100;
    static constexpr std::size_t max_local_ratings = 4;

    using Reply = std::function<void(std::uint64_t gateway, const v1::QueueReply&)>;

    /// The definition, the store and the options must outlive this.
    Queue(std::string game, const QueueDefinition& definition, Store& store, const SimulationOptions& options,
          Reply reply);

    [[nodiscard]] const std::string& name() const { return definition_.name; }

    void handle_enter(std::uint64_t gateway, const v1::QueueRequest& request, TimePoint entered,
                      TimePoint now);
    void handle_leave(std::uint64_t gateway, const v1::QueueRequest& request, TimePoint now);
    void handle_answer(const v1::QueueAnswer& answer, TimePoint now);
    void lose_gateway(std::uint64_t gateway, TimePoint now);
    /// Call it every `round_interval` while any gateway has a session.
    void run_round(TimePoint now);

private:
    using Id = WaitingList::Id;

    // The calls that the game has yet to answer.

    struct RatingCall {
        TimePoint deadline;
        Id about;
    };

    struct GroupingCall {
        std::uint64_t number;
        TimePoint deadline;
        WaitingList::Tickets about;
    };

    struct Proposal {
        v1::MadeMatch match;
        std::vector<Id> waiters;
    };

    void handle_match(const v1::MadeMatch& match) override;
    void handle_stored(const Store::Result& result, TimePoint now) override;

    /// Returns why the player cannot wait.
    [[nodiscard]] std::optional<Closure> enter(Waiter newcomer, TextMap claims, TimePoint now);
    void ask_for_ratings(TimePoint now);
    void take_rating(Id id, double rating);
    void start_grouping(TimePoint now);
    void propose(const WaitingList::Tickets& from, std::span<const Lineup> lineups, TimePoint now);
    void store_proposals(TimePoint now);
    void send_progress(TimePoint now);
    /// Returns the call's number.
    [[nodiscard]] std::uint64_t ask(v1::QueueCall call);
    void send(const Waiter& waiter, v1::QueueReply reply) const;
    void dismiss(Id id, const Closure& closure);
    void report_failure(const std::string& cause, TimePoint now);

    std::string game_;
    const QueueDefinition& definition_;
    const SimulationOptions& options_;
    Reply reply_;
    WaitingList list_;
    MatchLedger ledger_;
    std::uint64_t last_call_ = 0;
    /// Some of these may have left.
    std::deque<Id> unrated_;
    /// By the call's number, and so by deadline.
    std::map<std::uint64_t, RatingCall> ratings_;
    std::optional<GroupingCall> grouping_;
    /// These wait for the ledger.
    std::vector<Proposal> proposals_;
    /// The players of the last write.
    std::vector<Id> being_stored_;
    TimePoint next_notice_{};
};

}  // namespace tickwire
