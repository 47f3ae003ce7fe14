#pragma once

#include <tickwire/world.hpp>

namespace arena {

/// The frame that comes `wait` from now.
[[nodiscard]] inline tickwire::Frame frame_after(const tickwire::World& world, tickwire::Duration wait) {
    return world.frame() + world.rates().whole_frames_in(wait);
}

}  // namespace arena
