#include "clients/interpolation/scene/scene_builder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tickwire {
namespace {

/// A new epoch may reuse an id for another kind, and that counts as another entity.
bool is_same(const Entity& a, const Entity& b) {
    return a.id() == b.id() && a.is(b.kind());
}

const Entity& entity_in(SampleIndex source, std::span<const ShownState> shown_states) {
    return shown_states[source.timeline].samples[source.sample].entity();
}

}  // namespace

SceneBuilder::SceneBuilder(const Kind& room) : scene_{.room = Record{room}} {}

void SceneBuilder::build(std::span<const ShownState> shown_states,
                         std::span<const std::size_t> timeline_of_kind, bool have_tracks_changed) {
    scene_.spawned.clear();
    scene_.despawned.clear();
    if (have_tracks_changed || scene_.entities.size() != sources_.size()) {
        gather_sources(shown_states, timeline_of_kind);
        const auto matches = [&](const Entity& entity, SampleIndex source) {
            return is_same(entity, entity_in(source, shown_states));
        };
        if (!std::ranges::equal(scene_.entities, sources_, matches)) update_entity_list(shown_states);
    }

    const Sample& room = shown_states.front().samples.front();
    draw(scene_.room = *room.record, room, shown_states.front().context);
    draw_entities(scene_.entities, sources_, shown_states);
}

/// Merges the timelines' entities by id. An id that changes kind may be on two timelines, and is shown once.
void SceneBuilder::gather_sources(std::span<const ShownState> shown_states,
                                  std::span<const std::size_t> timeline_of_kind) {
    const auto id_of = [&](SampleIndex source) { return entity_in(source, shown_states).id(); };
    sources_.clear();
    for (std::size_t timeline = 0; timeline < shown_states.size(); ++timeline) {
        sources_.swap(merged_);
        sources_.clear();
        auto other = merged_.begin();
        for (SampleIndex source{timeline, 1}; source.sample < shown_states[timeline].samples.size();
             ++source.sample) {
            if (timeline_of_kind[shown_states[timeline].samples[source.sample].track->kind] != timeline)
                continue;
            while (other != merged_.end() && id_of(*other) <= id_of(source)) sources_.push_back(*other++);
            if (sources_.empty() || id_of(sources_.back()) != id_of(source)) sources_.push_back(source);
        }
        while (other != merged_.end()) sources_.push_back(*other++);
    }
    merged_.reserve(sources_.size());
}

void SceneBuilder::update_entity_list(std::span<const ShownState> shown_states) {
    previous_.swap(scene_.entities);
    auto old = previous_.begin();
    for (const SampleIndex source : sources_) {
        const Entity& entity = entity_in(source, shown_states);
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
