#include "clients/interpolation/stage.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tickwire {
namespace {

/// An id that returns as another kind, as it may in a new epoch, is another entity.
bool is_same(const Entity& a, const Entity& b) {
    return a.id() == b.id() && a.is(b.kind());
}

}  // namespace

Stage::Stage(const Kind& room) : scene_{.room = Record{room}} {}

void Stage::begin_scene() {
    scene_.spawned.clear();
    scene_.despawned.clear();
}

void Stage::show(const State& state) {
    if (!std::ranges::equal(scene_.entities, state.entities, is_same)) recast(state.entities);
    std::ranges::copy(state.entities, scene_.entities.begin());
    scene_.room = state.room;
}

void Stage::recast(std::span<const Entity> cast) {
    previous_.swap(scene_.entities);
    auto old = previous_.begin();
    for (const Entity& entity : cast) {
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
