#pragma once

#include <cstdint>

namespace tickwire {

namespace v1 {
class Checkpoint;
}  // namespace v1

/// The newest version of checkpoints that this build reads. A simulation leaves a room with a newer
/// checkpoint to a peer whose heartbeat names that version or a later one.
///
/// Release 72202b1 reads version 1, and no stored value stops it from claiming a room whose owner is absent
/// or silent: it sets a newer checkpoint aside and restarts the match. So every build keeps the Lease's key
/// and the seal's `version` field, and gives each checkpoint the lowest version that holds all of it. A room
/// that the release could have saved stays open to the release. No checkpoint is ever cut down to an older
/// version, since a match that goes on without its timers or its secrets is worse than one that restarts.
inline constexpr std::uint32_t checkpoint_version = 2;

/// The lowest version that holds the whole checkpoint. `is_in_parts` says that it does not fit one key.
[[nodiscard]] std::uint32_t version_needed_by(const v1::Checkpoint& checkpoint, bool is_in_parts = false);

}  // namespace tickwire
