#pragma once

#include "examples/arena/rules.hpp"
#include "examples/arena/window/canvas.hpp"

#include <tickwire/scene.hpp>

#include <deque>

namespace arena {

/// Draws scenes, and the fading trails of shots.
class Picture {
public:
    void add_shot(Vec2 start, Impact impact, tickwire::TimePoint now);
    void draw(Canvas& canvas, const tickwire::Scene& scene, EntityId avatar, tickwire::TimePoint now);

private:
    struct Trail {
        Vec2 start;
        Impact impact;
        tickwire::TimePoint fired;
    };

    void draw_trails(Canvas& canvas, tickwire::TimePoint now);

    /// Oldest first.
    std::deque<Trail> trails_;
};

}  // namespace arena
