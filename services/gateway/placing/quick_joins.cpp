#include "services/gateway/placing/quick_joins.hpp"

#include "proto/mapping/mapping.hpp"

#include <utility>

namespace tickwire {
namespace {

constexpr Duration repeat_interval = std::chrono::milliseconds{300};
/// By then the placer has forgotten the grant.
constexpr Duration search_lifetime = std::chrono::seconds{12};
/// At the limits of a filter, these fit in 64 KiB.
constexpr int max_batch = 24;
/// A crowd makes heartbeats late, and a second placer would grant all its seats again. So with this many
/// recent searches, the placer is kept for longer.
constexpr std::size_t crowd_size = 50;
constexpr Duration patience_in_crowd = std::chrono::milliseconds{1400};

/// Whether another room might take the player.
bool is_rooms_own_refusal(CloseCode code) {
    return code == CloseCode::room_full || code == CloseCode::room_locked || code == CloseCode::room_closed ||
           code == CloseCode::room_not_found || code == CloseCode::refused;
}

}  // namespace

QuickJoins::QuickJoins(Bus& bus, const Directory& directory, std::uint64_t gateway, Granted granted)
    : bus_(bus),
      directory_(directory),
      gateway_(gateway),
      granted_(std::move(granted)),
      grants_(
          bus.subscribe(subjects::seat_grants(gateway), std::bind_front(&QuickJoins::handle_grants, this))) {}

void QuickJoins::add(ConnectionId id, const v1::Join& join, TimePoint now) {
    Search& search = searches_[id] = {.game = join.game()};
    search.request.set_connection(id);
    search.request.set_attempt(1);
    *search.request.mutable_filter() = join.filter();
    search.request.set_must_exist(join.must_exist());
    ask(search, now);
}

std::optional<Closure> QuickJoins::pass_over(ConnectionId id, const Closure& refusal, bool is_final,
                                             TimePoint now) {
    const auto found = searches_.find(id);
    if (found == searches_.end() || !found->second.grant || !is_rooms_own_refusal(refusal.code))
        return refusal;
    Search& search = found->second;
    if (is_final && search.grant->opens_room) return refusal;
    if (search.request.attempt() == max_attempts) {
        // After a crash, a new placer takes the lost rooms' names for free until those rooms are back.
        return refusal.code == CloseCode::refused ? refusal
                                                  : Closure{CloseCode::unavailable, "no seat was found"};
    }
    search.request.add_passed_over(std::exchange(search.grant, {})->room);
    search.request.set_attempt(search.request.attempt() + 1);
    ask(search, now);
    flush(now);
    return std::nullopt;
}

void QuickJoins::remove(ConnectionId id, TimePoint now) {
    auto node = searches_.extract(id);
    if (!node) return;
    Search& search = node.mapped();
    search.request.Clear();
    search.request.set_connection(id);
    search.request.set_is_withdrawn(true);
    ask(search, now);
    flush(now);
}

void QuickJoins::flush(TimePoint now) {
    for (auto& [game, requests] : unsent_) publish(requests, now);
    unsent_.clear();
}

void QuickJoins::advance(TimePoint now) {
    std::erase_if(searches_, [now](const auto& entry) {
        return entry.second.grant && now - entry.second.last_asked > search_lifetime;
    });
    for (auto& [id, search] : searches_) {
        if (!search.grant && now - search.last_asked >= repeat_interval) ask(search, now);
    }
    flush(now);
}

void QuickJoins::ask(Search& search, TimePoint now) {
    search.last_asked = now;
    v1::SeatRequests& requests = unsent_[search.game];
    if (requests.items_size() == max_batch) publish(requests, now);
    requests.set_game(search.game);
    *requests.add_items() = search.request;
}

void QuickJoins::publish(v1::SeatRequests& requests, TimePoint now) {
    const Duration extra_patience = searches_.size() >= crowd_size ? patience_in_crowd : Duration{};
    if (const auto placer = directory_.choose_placer(requests.game(), now, extra_patience)) {
        requests.set_gateway(gateway_);
        requests.set_simulations(placer->simulations);
        bus_.publish(subjects::seat_requests(placer->id), requests.SerializeAsString());
    }
    requests.Clear();
}

void QuickJoins::handle_grants(std::string_view payload, TimePoint now) {
    const auto grants = parse<v1::SeatGrants>(payload);
    if (!grants) return;
    for (const v1::SeatGrants::Item& grant : grants->items()) {
        const auto found = searches_.find(grant.connection());
        if (found == searches_.end() || (!grant.room().empty() && !is_valid_name(grant.room()))) continue;
        Search& search = found->second;
        if (search.grant || grant.attempt() != search.request.attempt()) continue;
        const SeatGrant seat{grant.connection(), grant.room(), grant.opens_room()};
        search.grant = seat;
        granted_(seat, now);
    }
}

}  // namespace tickwire
