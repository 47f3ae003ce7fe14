#pragma once

#include "services/simulation/cluster/store_client.hpp"

#include <tickwire/v1/queue.pb.h>

#include <map>
#include <set>
#include <unordered_map>

namespace tickwire {

/// A queue's recent matches, in one key of the store. It knows only matches that have been stored, and
/// stores only by compare-and-swap. So no key gets two matches, however many matchers run at once.
class MatchLedger {
public:
    static constexpr std::uint32_t version = 1;
    /// Twice as long as a client goes on asking when it gets no news.
    static constexpr Duration memory = std::chrono::seconds{60};
    /// For a match that all its players have. It outlasts the sessions of a matcher that has been replaced.
    static constexpr Duration memory_once_delivered = std::chrono::seconds{10};
    /// A matcher that has been replaced may have stored a match since the last read.
    static constexpr Duration read_interval = std::chrono::seconds{2};
    static constexpr std::size_t max_bytes = std::size_t{768} * 1024;

    class Listener {
    public:
        /// Once for each match, whichever matcher made it.
        virtual void handle_match(const v1::MadeMatch& match) = 0;
        /// Follows each read or write.
        virtual void handle_stored(const Store::Result& result, TimePoint now) = 0;

    protected:
        ~Listener() = default;
    };

    /// The store and the listener must outlive this.
    MatchLedger(Store& store, const std::string& game, const std::string& queue, Listener& listener);

    /// Reads the key if that is due. Returns whether matches may be added now.
    [[nodiscard]] bool prepare(TimePoint now);
    /// Stores as many of the matches as fit. None of their keys may have a match.
    void add(std::vector<v1::MadeMatch> matches, TimePoint now);
    void handle_delivery(const std::string& key, TimePoint now);

    /// Null if the key has no match.
    [[nodiscard]] const v1::MadeMatch* find(const std::string& key) const;
    /// Whether the store has answered lately.
    [[nodiscard]] bool is_current(TimePoint now) const { return now < last_synced_ + 2 * read_interval; }

private:
    struct Entry {
        v1::MadeMatch match;
        /// Counted from when this matcher learnt of the match, so that no two clocks are compared.
        TimePoint expires;
        std::set<std::string> delivered_keys;
    };

    void handle_read(Store::Result result, TimePoint now);
    void finish(const Store::Result& result, TimePoint now);
    void learn(const v1::MadeMatch& match, TimePoint now);
    void forget_expired(TimePoint now);

    StoreClient store_;
    Store::Key key_;
    Listener& listener_;
    Store::Revision revision_ = 0;
    TimePoint last_synced_ = TimePoint::min();
    /// A write has failed or has lost a race.
    bool must_read_ = true;
    TimePoint next_request_{};
    std::map<std::string, Entry> by_room_;
    std::unordered_map<std::string, Entry*> by_key_;
};

}  // namespace tickwire
