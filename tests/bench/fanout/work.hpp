#pragma once

#include <tickwire/time.hpp>

#include <cstddef>
#include <iostream>

/// What every server in this benchmark does. relay.mjs says the same in JavaScript.
namespace fanout {

inline constexpr std::size_t snapshot_bytes = 300;
inline constexpr tickwire::Duration send_interval = std::chrono::milliseconds{50};
inline constexpr int frames_per_snapshot = 3;

/// The one clock that C++, Node and Bun all read alike.
[[nodiscard]] inline tickwire::Duration wall_clock() {
    return std::chrono::floor<tickwire::Duration>(std::chrono::system_clock::now().time_since_epoch());
}

/// Delivery times count from the moment at which a frame was due, which follows from the last such line.
inline void announce_frame_zero(tickwire::Duration time = wall_clock()) {
    std::cerr << "frame 0 at " + std::to_string(time.count()) + " us\n";
}

}  // namespace fanout
