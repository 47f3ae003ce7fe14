#pragma once

#include <tickwire/scene.hpp>

#include <span>
#include <vector>

namespace tickwire {

/// Owns the scene and keeps track of who is in it. An entity keeps its storage for as long as it stays.
class Stage {
public:
    explicit Stage(const Kind& room);

    [[nodiscard]] Scene& scene() { return scene_; }

    /// Forgets the previous scene's spawns and despawns.
    void begin_scene();

    /// Makes the scene a copy of a state whose ids ascend, and lists who came and went.
    void show(const State& state);

private:
    void recast(std::span<const Entity> cast);

    Scene scene_;
    /// Empty between calls, and kept for its capacity.
    std::vector<Entity> previous_;
};

}  // namespace tickwire
