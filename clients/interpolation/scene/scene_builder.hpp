#pragma once

#include "clients/interpolation/methods/draw.hpp"

#include <tickwire/scene.hpp>

#include <span>
#include <vector>

namespace tickwire {

/// Owns the scene and keeps track of who is in it. An entity keeps its storage for as long as it stays.
class Stage {
public:
    explicit Stage(const Kind& room);

    [[nodiscard]] Scene& scene() { return scene_; }

    /// Draws one shot for each lane, the room's first, and lists who came and went. `is_recast` must be true
    /// if a roster or the lanes have changed. `lane_of_kind` is by `Track::kind`.
    void show(std::span<const Shot> shots, std::span<const std::size_t> lane_of_kind, bool is_recast);

private:
    void gather_roles(std::span<const Shot> shots, std::span<const std::size_t> lane_of_kind);
    void recast(std::span<const Shot> shots);

    Scene scene_;
    /// One for each of the scene's entities.
    std::vector<Role> roles_;

    /// These two mean nothing between calls, and are kept for their capacity.
    std::vector<Role> gathered_;
    std::vector<Entity> previous_;
};

}  // namespace tickwire
