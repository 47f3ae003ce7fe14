#include "services/simulation/publishing/seat_writer.hpp"

#include "proto/model/audience.hpp"
#include "proto/model/detail.hpp"
#include "proto/model/values/owned.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace tickwire {
namespace {

/// For an entity that is the player's.
bool may_see(const Players::Entry& entry, const WorldState& state, bool is_governed, const Entity& entity) {
    switch (audience_of(entity.kind(), is_governed)) {
        case Audience::group:
            return std::ranges::count(entry.player.groups, state.log().access(entity.id()).group) > 0;
        case Audience::can_see: return std::ranges::binary_search(entry.sight, entity.id());
        default: return true;
    }
}

void write_exact_values(const Entity& entity, v1::Owned& owned) {
    owned.set_id(entity.id());
    for (const Kind::Slot& slot : entity.kind().slots()) {
        if (!is_exact_for_owner(slot)) continue;
        for (const double number : entity.numbers().subspan(slot.offset, slot.width()))
            owned.add_numbers(number);
    }
}

}  // namespace

bool SeatWriter::write(const Players::Entry& entry, const WorldState& state, bool is_governed, bool is_whole,
                       v1::Publication::Seat& seat) {
    const bool is_new = std::exchange(is_new_, false);
    seat.set_has_news(write_personal(entry, state, is_governed, *seat.mutable_personal()));
    const bool has_new_groups = write_groups(entry.player, seat);
    const bool has_new_sight = is_governed && write_sight(entry.sight, is_whole || is_new, seat);
    return is_new || seat.has_news() || has_new_groups || has_new_sight;
}

bool SeatWriter::write_personal(const Players::Entry& entry, const WorldState& state, bool is_governed,
                                v1::Personal& personal) {
    const Player& player = entry.player;
    const World::Entities& entities = state.world().entities();
    const auto add = [&](const Entity& entity) {
        // A predicted kind is exact in the chunks.
        if (!entity.kind().is_predicted() && may_see(entry, state, is_governed, entity))
            write_exact_values(entity, *personal.add_owned());
    };
    if (const auto avatar = entities.find(player.avatar); avatar != entities.end()) {
        personal.set_avatar(player.avatar);
        add(avatar->second);
    }
    const auto& owned = state.log().exactly_owned();
    for (auto next = owned.lower_bound({player.id, 0}); next != owned.end() && next->first == player.id;
         ++next) {
        if (next->second != player.avatar) add(entities.at(next->second));
    }

    last_input_ = personal.last_input();
    next_personal_.assign(
        {personal.avatar(), personal.last_event_handled(), std::uint64_t{personal.ignores_inputs()}});
    for (const v1::Owned& exact : personal.owned()) {
        next_personal_.push_back(exact.id());
        for (const double number : exact.numbers())
            next_personal_.push_back(std::bit_cast<std::uint64_t>(number));
    }
    personal_.swap(next_personal_);
    return personal_ != next_personal_;
}

bool SeatWriter::write_groups(const Player& player, v1::Publication::Seat& seat) {
    const bool has_changed = player.groups != groups_;
    if (has_changed) {
        check_groups(player.groups);
        groups_ = player.groups;
    }
    add_groups(groups_, seat);
    return has_changed;
}

bool SeatWriter::write_sight(const std::vector<EntityId>& sight, bool is_whole, v1::Publication::Seat& seat) {
    seat.set_replaces_sight(is_whole);
    if (is_whole) sight_.clear();
    if (sight == sight_) return false;
    using google::protobuf::RepeatedFieldBackInserter;
    std::set_difference(sight.begin(), sight.end(), sight_.begin(), sight_.end(),
                        RepeatedFieldBackInserter(seat.mutable_shown()));
    std::set_difference(sight_.begin(), sight_.end(), sight.begin(), sight.end(),
                        RepeatedFieldBackInserter(seat.mutable_hidden()));
    sight_ = sight;
    return true;
}

void check_groups(const std::vector<std::string>& groups) {
    if (groups.size() > limits::groups) {
        throw std::runtime_error("a member is in " + std::to_string(groups.size()) +
                                 " groups, and the limit is " + std::to_string(limits::groups));
    }
    if (!std::ranges::all_of(groups, is_valid_name))
        throw std::runtime_error(std::string{"bad group name: "} + name_rule);
}

void add_groups(const std::vector<std::string>& groups, v1::Publication::Seat& seat) {
    for (auto group = groups.begin(); group != groups.end(); ++group) {
        if (std::find(groups.begin(), group, *group) == group) seat.add_groups(*group);
    }
}

}  // namespace tickwire
