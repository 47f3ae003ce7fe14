#include "services/gateway/lists/list_watchers.hpp"

#include <array>
#include <utility>

namespace tickwire {

ListWatchers::ListWatchers(const Catalog& catalog, VerifyToken verify_token, FindKey find_key)
    : catalog_(catalog),
      verify_token_(std::move(verify_token)),
      find_key_(std::move(find_key)),
      changes_(catalog.follow([this](const RoomAddress& address, const CatalogEntry* entry) {
          for (auto& [query, audience] : audiences_) audience.page->handle_change(address, entry);
      })) {}

ConnectionId ListWatchers::handle_open(Peer& peer, TimePoint now) {
    watchers_.emplace(++last_connection_, Watcher{&peer});
    newcomers_.emplace(last_connection_, Newcomer{now});
    return last_connection_;
}

void ListWatchers::handle_message(ConnectionId id, std::string_view message, TimePoint now) {
    const auto found = newcomers_.find(id);
    if (found == newcomers_.end() || found->second.request)
        return close(id, {CloseCode::out_of_turn, "a connection has one query"}, now);
    auto parsed = parse_list_request(message);
    if (const auto* error = std::get_if<Error>(&parsed))
        return close(id, {CloseCode::malformed_message, error->message}, now);
    found->second = {now, std::get<ListRequest>(std::move(parsed))};
    settle(id, now);
}

void ListWatchers::handle_close(ConnectionId id, CloseCode /*code*/, TimePoint /*now*/) {
    forget(id);
}

void ListWatchers::close(ConnectionId id, const Closure& closure, TimePoint /*now*/) {
    if (Peer* peer = forget(id)) peer->close(closure);
}

void ListWatchers::close_all(const Closure& closure, TimePoint now) {
    while (!watchers_.empty()) close(watchers_.begin()->first, closure, now);
}

void ListWatchers::advance(TimePoint now) {
    for (auto next = newcomers_.begin(); next != newcomers_.end();) settle((next++)->first, now);
    for (auto& [query, audience] : audiences_) update(audience, now);
}

void ListWatchers::settle(ConnectionId id, TimePoint now) {
    auto& [since, request] = newcomers_.at(id);
    if (!request) {
        if (now - since >= query_timeout) close(id, {CloseCode::timed_out, "no query came in time"}, now);
        return;
    }
    const KeyStatus key = find_key_ ? find_key_(request->token, since) : KeyStatus::settled;
    if (key == KeyStatus::pending) return;
    if (key == KeyStatus::unavailable)
        return close(id, {CloseCode::unavailable, keys_unavailable_reason}, now);
    const std::optional<Closure> refusal = subscribe(watchers_.at(id), *std::move(request), now);
    newcomers_.erase(id);
    if (refusal) close(id, *refusal, now);
}

std::optional<Closure> ListWatchers::subscribe(Watcher& watcher, ListRequest request, TimePoint now) {
    auto& [query, token] = request;
    if (!query.limit) query.limit = default_limit;
    if (const auto error = authorize_list(query, token, verify_token_))
        return Closure{CloseCode::unauthorized, error->message};
    if (audiences_.size() >= max_queries && !audiences_.contains(query))
        return Closure{CloseCode::unavailable, "the server follows too many different lists"};

    const auto [entry, is_new] = audiences_.try_emplace(std::move(query), Audience{.last_sent = now});
    if (is_new) entry->second.page.emplace(catalog_, entry->first);
    entry->second.behind.insert(watcher.peer);
    watcher.audience = entry;
    return std::nullopt;
}

Peer* ListWatchers::forget(ConnectionId id) {
    const auto node = watchers_.extract(id);
    if (!node) return nullptr;
    newcomers_.erase(id);
    const Watcher& watcher = node.mapped();
    if (watcher.audience) {
        Audience& audience = (*watcher.audience)->second;
        audience.current.erase(watcher.peer);
        audience.behind.erase(watcher.peer);
        if (audience.current.empty() && audience.behind.empty()) audiences_.erase(*watcher.audience);
    }
    return watcher.peer;
}

void ListWatchers::update(Audience& audience, TimePoint now) {
    const auto send = [](Peer& peer, std::string_view text) { peer.send(std::array{text}); };
    const std::optional<ListUpdate> changes = audience.page->take_changes();
    if (changes || now - audience.last_sent >= keepalive_interval) {
        audience.last_sent = now;
        const std::string text = to_json(changes.value_or(ListUpdate{.is_change = true}));
        for (auto next = audience.current.begin(); next != audience.current.end();) {
            Peer* peer = *next++;
            peer->is_backed_up() ? void(audience.behind.insert(audience.current.extract(peer)))
                                 : send(*peer, text);
        }
    }
    std::string whole;
    for (auto next = audience.behind.begin(); next != audience.behind.end();) {
        Peer* peer = *next++;
        if (peer->is_backed_up()) continue;
        if (whole.empty()) whole = to_json(audience.page->whole());
        send(*peer, whole);
        audience.current.insert(audience.behind.extract(peer));
    }
}

}  // namespace tickwire
