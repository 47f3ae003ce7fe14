#pragma once

#include <tickwire/time.hpp>

namespace tickwire {

/// In the game `free`, decides when a client uploads the changes to an entity that it owns.
struct UploadOptions {
    /// A `position` that has moved this far is sent as soon as `send_interval` allows. So is a change to any
    /// other property.
    double threshold = 0.5;
    /// The minimum time between two uploads, up to a second.
    Duration send_interval = std::chrono::milliseconds{100};
    /// How long a move below `threshold` may wait, up to a second. The server's copy stays this far behind
    /// the owner's. If `send_interval` is longer, or `threshold` is 0, it stays one `send_interval` behind.
    Duration max_wait = std::chrono::milliseconds{200};
};

}  // namespace tickwire
