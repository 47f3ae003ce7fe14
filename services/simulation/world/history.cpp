#include "services/simulation/world/history.hpp"

#include "proto/model/blend.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// Assigns in place, so that a recycled state allocates nothing.
State copy_of(Frame frame, const World::Entities& entities, State state = {}) {
    state.frame = frame;
    state.entities.resize(entities.size());
    auto copy = state.entities.begin();
    for (const auto& [id, entity] : entities) *copy++ = entity;
    return state;
}

/// Interpolates as a client does: an entity that is about to despawn or teleport stays where it was.
std::vector<Entity> between(const State& earlier, const State& later, FrameTime moment) {
    const double share =
        (moment - FrameTime{earlier.frame}) / static_cast<double>(later.frame - earlier.frame);
    std::vector<Entity> entities = earlier.entities;
    for (Entity& entity : entities) {
        const auto next = std::ranges::lower_bound(later.entities, entity.id(), {}, &Entity::id);
        if (next != later.entities.end() && continues(entity, *next)) blend(entity, entity, *next, share);
    }
    return entities;
}

}  // namespace

void History::record(Frame frame, const World::Entities& entities) {
    if (max_rewind_frames_ == 0) return;
    State recycled;
    for (; states_.size() > 1 && static_cast<double>(frame - states_[1].frame) >= max_rewind_frames_;
         states_.pop_front()) {
        recycled = std::move(states_.front());
    }
    states_.push_back(copy_of(frame, entities, std::move(recycled)));
}

std::vector<Entity> History::at(FrameTime moment, Frame present, const World::Entities& entities) const {
    if (!states_.empty()) {
        moment =
            std::max({moment, FrameTime{present} - max_rewind_frames_, FrameTime{states_.front().frame}});
    }
    if (states_.empty() || moment.frame >= present) return copy_of(present, entities).entities;

    const auto later = std::ranges::upper_bound(states_, moment.frame, {}, &State::frame);
    if (later == states_.end()) return between(states_.back(), copy_of(present, entities), moment);
    return between(*std::prev(later), *later, moment);
}

}  // namespace tickwire
