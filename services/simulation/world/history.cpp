#include "services/simulation/world/history.hpp"

#include "proto/model/blend.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace tickwire {
namespace {

std::vector<Entity> copy_of(const World::Entities& entities) {
    std::vector<Entity> copies;
    copies.reserve(entities.size());
    for (const auto& [id, entity] : entities) copies.push_back(entity);
    return copies;
}

/// Interpolates as a client does: an entity that despawns or teleports stays where it was.
std::vector<Entity> between(State earlier, const State& later, FrameTime moment) {
    const double share =
        (moment - FrameTime{earlier.frame}) / static_cast<double>(later.frame - earlier.frame);
    for (Entity& entity : earlier.entities) {
        const auto next = std::ranges::lower_bound(later.entities, entity.id(), {}, &Entity::id);
        if (next != later.entities.end() && continues(entity, *next)) blend(entity, entity, *next, share);
    }
    return std::move(earlier.entities);
}

}  // namespace

void History::record(Frame frame, Undo& undo) {
    if (max_rewind_frames_ == 0) return;
    const Frame from = std::exchange(last_snapshot_, frame);
    if (!first_snapshot_) {
        first_snapshot_ = frame;
        return;
    }
    if (undo.count == 0 && undo.spawned.empty()) return;
    Undo spare;
    for (; !steps_.empty() && static_cast<double>(frame - steps_.front().to) >= max_rewind_frames_;
         steps_.pop_front())
        spare = std::move(steps_.front().undo);
    steps_.push_back({from, frame, std::exchange(undo, std::move(spare))});
}

std::vector<Entity> History::at(FrameTime moment, Frame present, const World::Entities& live,
                                const ChangeLog& log) const {
    if (!first_snapshot_) return copy_of(live);
    moment = std::max({moment, FrameTime{present} - max_rewind_frames_, FrameTime{*first_snapshot_}});
    if (moment.frame >= present) return copy_of(live);

    std::vector<Entity> earlier = snapshot_at(moment.frame, log);
    if (moment.frame >= last_snapshot_)
        return between({last_snapshot_, {}, std::move(earlier)}, {present, {}, copy_of(live)}, moment);
    const auto step = std::ranges::upper_bound(steps_, moment.frame, {}, &Step::to);
    if (step == steps_.end() || moment.frame < step->from) return earlier;
    return between({step->from, {}, std::move(earlier)}, {step->to, {}, snapshot_at(step->to, log)}, moment);
}

std::vector<Entity> History::snapshot_at(Frame frame, const ChangeLog& log) const {
    // The first version of an entity that is met is the one wanted. It is null if the entity came later.
    std::map<EntityId, const Entity*> versions;
    for (auto step = std::ranges::upper_bound(steps_, frame, {}, &Step::to); step != steps_.end(); ++step) {
        for (const Entity& entity : step->undo.earlier()) versions.try_emplace(entity.id(), &entity);
        for (const EntityId id : step->undo.spawned) versions.try_emplace(id, nullptr);
    }
    log.for_each_published(
        [&](const ChangeLog::Entry& entry) { versions.try_emplace(entry.id, &entry.published); });

    std::vector<Entity> entities;
    entities.reserve(versions.size());
    for (const auto& [id, entity] : versions) {
        if (entity != nullptr) entities.push_back(*entity);
    }
    return entities;
}

}  // namespace tickwire
