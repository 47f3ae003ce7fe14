#pragma once

#include "clients/interpolation/sample.hpp"

#include <tickwire/scene.hpp>

#include <span>
#include <vector>

namespace tickwire {

/// Owns the scene and keeps track of who is in it. An entity keeps its storage for as long as it stays.
class Stage {
public:
    using Cast = std::span<const Sample* const>;

    explicit Stage(const Kind& room);

    [[nodiscard]] Scene& scene() { return scene_; }

    /// Gives the scene one entity for each of the cast, whose ids ascend, and lists who came and went.
    /// Their values are left for the caller to set.
    void show(Cast cast);

private:
    void recast(Cast cast);

    Scene scene_;
    /// Empty between calls, and kept for its capacity.
    std::vector<Entity> previous_;
};

}  // namespace tickwire
