#include "clients/interpolation/scene/scene_builder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tickwire {
namespace {

/// An id that returns as another kind, as it may in a new epoch, is another entity.
bool is_same(const Entity& a, const Entity& b) {
    return a.id() == b.id() && a.is(b.kind());
}

const Entity& entity_in(Role role, std::span<const Shot> shots) {
    return shots[role.lane].samples[role.sample].entity();
}

}  // namespace

[[gnu::noinline]] void assign(Entity& drawn, const Entity& source) {
    drawn = source;
}

Stage::Stage(const Kind& room) : scene_{.room = Record{room}} {}

void Stage::show(std::span<const Shot> shots, std::span<const std::size_t> lane_of_kind, bool is_recast) {
    scene_.spawned.clear();
    scene_.despawned.clear();
    if (is_recast || scene_.entities.size() != roles_.size()) {
        gather_roles(shots, lane_of_kind);
        const auto plays = [&](const Entity& entity, Role role) {
            return is_same(entity, entity_in(role, shots));
        };
        if (!std::ranges::equal(scene_.entities, roles_, plays)) recast(shots);
    }

    const Sample& room = shots.front().samples.front();
    draw(scene_.room = *room.record, room, shots.front().moment);
    draw_cast(scene_.entities, roles_, shots);
}

/// Merges the lanes' entities by id. An id that changes kind may be in two lanes, and is shown once.
void Stage::gather_roles(std::span<const Shot> shots, std::span<const std::size_t> lane_of_kind) {
    const auto id_of = [&](Role role) { return entity_in(role, shots).id(); };
    roles_.clear();
    for (std::size_t lane = 0; lane < shots.size(); ++lane) {
        roles_.swap(gathered_);
        roles_.clear();
        auto other = gathered_.begin();
        for (Role role{lane, 1}; role.sample < shots[lane].samples.size(); ++role.sample) {
            if (lane_of_kind[shots[lane].samples[role.sample].track->kind] != lane) continue;
            while (other != gathered_.end() && id_of(*other) <= id_of(role)) roles_.push_back(*other++);
            if (roles_.empty() || id_of(roles_.back()) != id_of(role)) roles_.push_back(role);
        }
        while (other != gathered_.end()) roles_.push_back(*other++);
    }
    gathered_.reserve(roles_.size());
}

void Stage::recast(std::span<const Shot> shots) {
    previous_.swap(scene_.entities);
    auto old = previous_.begin();
    for (const Role role : roles_) {
        const Entity& entity = entity_in(role, shots);
        while (old != previous_.end() && old->id() <= entity.id() && !is_same(*old, entity)) {
            scene_.despawned.push_back(std::move(*old++));
        }
        if (old != previous_.end() && old->id() == entity.id()) {
            scene_.entities.push_back(std::move(*old++));
        } else {
            scene_.entities.push_back(entity);
            scene_.spawned.push_back(entity.id());
        }
    }
    std::move(old, previous_.end(), std::back_inserter(scene_.despawned));
    previous_.clear();
}

}  // namespace tickwire
