#pragma once

#include <tickwire/network.hpp>
#include <tickwire/scene.hpp>
#include <tickwire/smoothing.hpp>

#include <optional>
#include <string>

namespace tickwire {

struct WatchOptions {
    std::string url;
    std::string game;
    /// Empty means the game's name.
    std::string room;
    std::string token;
    /// Counted from the join.
    std::optional<double> seconds;
    Smoothing smoothing;
    NetworkConditions network;
};

/// Joins as a spectator, and prints CSV to standard output 60 times a second until the time is up, SIGINT or
/// SIGTERM comes, or the reader goes away. Throws if it is refused or ends without a connection.
void watch(const WatchOptions& options);

/// A `time_ms,entity,x,y` row for each entity that has a vec2 or vec3 property.
[[nodiscard]] std::string csv_rows(const Scene& scene, Duration time);

}  // namespace tickwire
