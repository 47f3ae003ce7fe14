#pragma once

#include <tickwire/v1/client.pb.h>

namespace tickwire {

/// Whether the Join asks for a seat in any room. Once it has one, its gateway adds a Resume.
[[nodiscard]] inline bool is_quick_join(const v1::Join& join) {
    return join.room().empty() && !join.spectator() && !join.has_resume() && !join.has_create();
}

}  // namespace tickwire
