#pragma once

#include <tickwire/time.hpp>

namespace tickwire {

/// When a client tells the game `free` of changes to an entity that it owns.
struct UploadOptions {
    /// A `position` that has moved this far is sent as soon as the interval allows, as is any other change.
    double threshold = 0.5;
    /// The least time between two uploads, up to a second.
    Duration send_interval = std::chrono::milliseconds{100};
    /// How long a move under the threshold may wait, up to a second. The server stays this far behind the
    /// owner, or one interval if that is longer or the threshold is 0.
    Duration max_wait = std::chrono::milliseconds{200};
};

}  // namespace tickwire
