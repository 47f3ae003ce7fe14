#pragma once

#include "clients/interpolation/methods/draw.hpp"

#include <tickwire/scene.hpp>

#include <span>
#include <vector>

namespace tickwire {

/// Owns the scene, and keeps its lists of entities up to date. An entity keeps its storage while it stays in
/// the scene.
class SceneBuilder {
public:
    explicit SceneBuilder(const Kind& room);

    [[nodiscard]] Scene& scene() { return scene_; }

    /// Draws each timeline's shown state, the room's first, and lists the spawns and despawns.
    /// `have_tracks_changed` must be true if a `tracks_version` or the set of timelines has changed.
    /// `timeline_of_kind` is indexed by `Track::kind`.
    void build(std::span<const ShownState> shown_states, std::span<const std::size_t> timeline_of_kind,
               bool have_tracks_changed);

private:
    void gather_sources(std::span<const ShownState> shown_states,
                        std::span<const std::size_t> timeline_of_kind);
    void update_entity_list(std::span<const ShownState> shown_states);

    Scene scene_;
    /// One for each of the scene's entities.
    std::vector<SampleIndex> sources_;

    /// Scratch space, kept to avoid allocations.
    std::vector<SampleIndex> merged_;
    std::vector<Entity> previous_;
};

}  // namespace tickwire
