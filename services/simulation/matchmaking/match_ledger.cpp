#include "services/simulation/matchmaking/match_ledger.hpp"

#include "proto/mapping/mapping.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

constexpr Duration ledger_retry_delay = std::chrono::milliseconds{500};
/// The tag and the length that precede a match.
constexpr std::size_t match_framing_bytes = 4;

}  // namespace

MatchLedger::MatchLedger(Store& store, const std::string& game, const std::string& queue, Listener& listener)
    : store_(store), key_{Store::Bucket::rooms, game + ".queue=" + queue}, listener_(listener) {}

bool MatchLedger::prepare(TimePoint now) {
    if (store_.is_busy() || now < next_request_) return false;
    if (!must_read_ && now < last_synced_ + read_interval) return true;
    store_.get(key_, std::bind_front(&MatchLedger::handle_read, this));
    return false;
}

void MatchLedger::add(std::vector<v1::MadeMatch> matches, TimePoint now) {
    forget_expired(now);
    const auto stored = std::make_shared<v1::StoredMatches>();
    stored->set_version(version);
    for (const auto& [room, entry] : by_room_) *stored->add_matches() = entry.match;
    std::size_t bytes = stored->ByteSizeLong();
    const int first_new = stored->matches_size();
    for (v1::MadeMatch& match : matches) {
        bytes += match.ByteSizeLong() + match_framing_bytes;
        if (bytes > std::min(max_bytes, store_.max_value_bytes())) break;
        *stored->add_matches() = std::move(match);
    }
    if (stored->matches_size() == first_new) return;

    const auto done = [this, stored, first_new](const Store::Result& result, TimePoint then) {
        const bool is_done = result.status == Store::Status::done;
        for (int index = first_new; is_done && index < stored->matches_size(); ++index)
            learn(stored->matches(index), then);
        finish(result, then);
    };
    store_.put(key_, revision_, [stored] { return stored->SerializeAsString(); }, done);
}

void MatchLedger::handle_delivery(const std::string& key, TimePoint now) {
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) return;
    Entry& entry = *found->second;
    entry.delivered_keys.insert(key);
    if (std::cmp_equal(entry.delivered_keys.size(), entry.match.command().reserve_size()))
        entry.expires = std::min(entry.expires, now + memory_once_delivered);
}

const v1::MadeMatch* MatchLedger::find(const std::string& key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? nullptr : &found->second->match;
}

void MatchLedger::handle_read(Store::Result result, TimePoint now) {
    if (result.status == Store::Status::done && result.revision != revision_) {
        // A damaged value is written over, or the queue would stand still until an operator came.
        const auto stored = parse<v1::StoredMatches>(result.value).value_or(v1::StoredMatches{});
        if (stored.version() > version) {
            result = {.status = Store::Status::failed, .error = "a newer version of the server wrote them"};
        } else {
            for (const v1::MadeMatch& match : stored.matches()) learn(match, now);
        }
    }
    finish(result, now);
}

void MatchLedger::finish(const Store::Result& result, TimePoint now) {
    must_read_ = result.status != Store::Status::done;
    if (result.status == Store::Status::failed) next_request_ = now + ledger_retry_delay;
    if (!must_read_) {
        revision_ = result.revision;
        last_synced_ = now;
    }
    listener_.handle_stored(result, now);
}

void MatchLedger::learn(const v1::MadeMatch& match, TimePoint now) {
    if (by_room_.contains(match.room())) return;
    Entry& entry = by_room_[match.room()] = {match, now + memory};
    for (const v1::Reservation& seat : match.command().reserve()) by_key_.emplace(seat.key(), &entry);
    listener_.handle_match(match);
}

void MatchLedger::forget_expired(TimePoint now) {
    std::erase_if(by_key_, [now](const auto& key) { return key.second->expires <= now; });
    std::erase_if(by_room_, [now](const auto& room) { return room.second.expires <= now; });
}

}  // namespace tickwire
