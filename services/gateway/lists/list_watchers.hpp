#pragma once

#include "services/gateway/lists/live_page.hpp"
#include "services/gateway/service.hpp"

#include <map>
#include <set>

namespace tickwire {

/// The WebSockets at /rooms. Each sends one query, and gets that page of the list and then its changes. Those
/// with the same query share the work and the bytes.
class ListWatchers final : public Service {
public:
    /// Bounds the work that one change of a room causes.
    static constexpr std::size_t max_queries = 1024;
    static constexpr std::size_t default_limit = 100;
    static constexpr Duration query_timeout = std::chrono::seconds{10};
    /// An unchanged page gets an empty change this often, since a browser does not show pings to its page.
    static constexpr Duration keepalive_interval = std::chrono::seconds{10};

    /// The catalog must outlive this. With an empty `verify_token`, anyone may watch.
    ListWatchers(const Catalog& catalog, VerifyToken verify_token, FindKey find_key = {});

    [[nodiscard]] ConnectionId handle_open(Peer& peer, TimePoint now) override;
    void handle_message(ConnectionId id, std::string_view message, TimePoint now) override;
    void handle_close(ConnectionId id, CloseCode code, TimePoint now) override;
    void close(ConnectionId id, const Closure& closure, TimePoint now) override;
    void close_all(const Closure& closure, TimePoint now) override;

    /// Sends what has changed. Call it several times a second.
    void advance(TimePoint now);

private:
    struct Audience {
        std::optional<LivePage> page;
        /// These have the page as it was last sent.
        std::set<Peer*> current;
        /// These are new, or were too slow for a change. Each gets the whole page once it can take it.
        std::set<Peer*> behind;
        TimePoint last_sent{};
    };
    using Audiences = std::map<RoomQuery, Audience>;

    struct Watcher {
        Peer* peer = nullptr;
        /// Empty for a newcomer.
        std::optional<Audiences::iterator> audience;
    };

    /// A connection that has yet to send its query, or whose token's key is being fetched.
    struct Newcomer {
        TimePoint since;
        std::optional<ListRequest> request;
    };

    /// Subscribes or closes the connection, unless it must go on waiting.
    void settle(ConnectionId id, TimePoint now);
    [[nodiscard]] std::optional<Closure> subscribe(Watcher& watcher, ListRequest request, TimePoint now);
    /// Null if the connection is not known.
    Peer* forget(ConnectionId id);
    static void update(Audience& audience, TimePoint now);

    const Catalog& catalog_;
    VerifyToken verify_token_;
    FindKey find_key_;
    ConnectionId last_connection_ = 0;
    std::map<ConnectionId, Watcher> watchers_;
    std::map<ConnectionId, Newcomer> newcomers_;
    Audiences audiences_;
    std::unique_ptr<Bus::Subscription> changes_;
};

}  // namespace tickwire
