#include "clients/core/prediction/world/predicted_entities.hpp"

#include "clients/core/prediction/world/by_id.hpp"
#include "clients/interpolation/methods/displacement.hpp"
#include "proto/model/values/blend.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire {
namespace {

/// Longer than a client's lead, so that the server's word on an entity comes within it.
constexpr Duration despawn_memory = std::chrono::seconds{2};
constexpr Duration top_speed_memory = std::chrono::seconds{10};

// Another player's kick can put a ball metres from its prediction. To close that gap within the ease would
// look like a jump, so the ease takes longer if the entity would be drawn moving at over this many times
// its own top speed.
constexpr double max_times_top_speed = 1.7;
constexpr double max_ease_stretch = 10;

/// How fast `error` may shrink, if that motion and `velocity` together must not exceed `limit`.
double closing_speed(Vec3 error, Vec3 velocity, double limit) {
    const double away = dot(velocity, error) / length(error);
    return away + std::sqrt(away * away + limit * limit - dot(velocity, velocity));
}

}  // namespace

void PredictedEntities::step(const PredictedWorld& world, std::span<const Entity> despawned) {
    std::erase_if(items_, [&](const Item& item) {
        return item.phase == Phase::gone &&
               world.frame - item.seen_at > rates_.whole_frames_in(despawn_memory);
    });
    for (Item& item : items_) item.phase = std::max(item.phase, Phase::over);
    for (const Entity& entity : world.entities) step(living_item_of(entity, world.frame), entity);
    for (const Entity& entity : despawned) {
        Item& item = item_of(entity, world.frame);
        if (item.phase == Phase::gone) continue;
        step(item, entity);
        item.phase = Phase::ending;
    }
}

bool PredictedEntities::correct(const PredictedWorld& world, std::span<const Entity> despawned,
                                std::span<const EntityId> left_view) {
    for (const Entity& entity : despawned) {
        if (find_by_id(world.entities, entity.id()) != nullptr) continue;
        Item& item = item_of(entity, world.frame);
        if (item.phase == Phase::alive) item.entity = EasedEntity{entity};
    }
    for (Item& item : items_) {
        if (item.phase != Phase::alive) continue;
        item.phase = Phase::over;
        item.has_left_view = std::ranges::find(left_view, item.id) != left_view.end();
    }
    bool is_correction = false;
    for (const Entity& entity : world.entities)
        is_correction |= living_item_of(entity, world.frame).entity.correct(entity);
    return is_correction;
}

void PredictedEntities::decay_errors(double ticks, Duration ease) {
    const double most = 1 - share_kept(ticks, rates_.frames_in(ease));
    const double least = 1 - share_kept(ticks, rates_.frames_in(ease) * max_ease_stretch);
    for (Item& item : items_) {
        const std::span<Vec3> errors = item.entity.errors();
        for (std::size_t i = 0; i < errors.size(); ++i) {
            if (errors[i] == Vec3{}) continue;
            const auto [velocity, previous_velocity, top_speed] = item.motions[i];
            const double limit = max_times_top_speed * top_speed;
            // A drawn frame has the end of one tick and the start of the next.
            const double speed = std::min(closing_speed(errors[i], velocity, limit),
                                          closing_speed(errors[i], previous_velocity, limit));
            const double allowed = speed * ticks / length(errors[i]);
            errors[i] = errors[i] * (1 - std::max(least, std::min(most, allowed)));
        }
    }
}

void PredictedEntities::drop_errors() {
    for (Item& item : items_) item.entity = EasedEntity{item.entity.predicted()};
}

void PredictedEntities::interpolate(double fraction) {
    for (Item& item : items_) {
        if (item.phase != Phase::gone) item.entity.interpolate(fraction);
    }
}

std::vector<PredictedEntities::Drawn> PredictedEntities::draw() {
    std::vector<Drawn> drawn;
    for (Item& item : items_) {
        if (item.phase == Phase::gone) continue;
        if (std::exchange(item.was_drawn, true) && item.phase == Phase::over) item.phase = Phase::gone;
        drawn.push_back({&item.entity.draw(), item.phase == Phase::gone, item.has_left_view});
    }
    return drawn;
}

PredictedEntities::Item& PredictedEntities::item_of(const Entity& entity, Frame frame) {
    auto item = std::ranges::lower_bound(items_, entity.id(), {}, &Item::id);
    if (item == items_.end() || item->id != entity.id())
        item = items_.insert(item, {entity.id(), EasedEntity{entity}});
    item->seen_at = frame;
    // An id may have had another kind before a new epoch.
    item->motions.resize(std::max(item->motions.size(), entity.numbers().size()));
    return *item;
}

PredictedEntities::Item& PredictedEntities::living_item_of(const Entity& entity, Frame frame) {
    Item& item = item_of(entity, frame);
    if (std::exchange(item.phase, Phase::alive) == Phase::gone) {
        item.entity = EasedEntity{entity};
        item.was_drawn = false;
    }
    item.has_left_view = false;
    return item;
}

void PredictedEntities::step(Item& item, const Entity& next) const {
    const Entity& last = item.entity.predicted();
    const double kept = 1 - 1 / rates_.frames_in(top_speed_memory);
    for (const Slot& slot : next.kind().slots()) {
        if (!slot.is_smoothed() || !continues(last, next)) continue;
        Motion& motion = item.motions[slot.offset];
        motion.previous_velocity = std::exchange(motion.velocity, displacement(last, next, slot));
        motion.top_speed = std::max(motion.top_speed * kept, length(motion.velocity));
    }
    item.entity.step(next);
}

}  // namespace tickwire
