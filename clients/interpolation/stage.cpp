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

void Stage::show(Cast cast) {
    scene_.spawned.clear();
    scene_.despawned.clear();
    if (!std::ranges::equal(scene_.entities, cast, is_same, {}, &Sample::entity)) recast(cast);
}

void Stage::recast(Cast cast) {
    previous_.swap(scene_.entities);
    auto old = previous_.begin();
    for (const Sample* sample : cast) {
        const Entity& entity = sample->entity();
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
