#pragma once

#include <cstdint>

namespace tickwire {

/// The version of the checkpoints that this build writes, and the newest that it reads. A simulation leaves a
/// room with a newer checkpoint to a peer whose heartbeat names that version or a later one.
///
/// Release 72202b1 does not, and no stored value stops it: it claims any room whose owner is absent or
/// silent, sets a newer checkpoint aside and restarts the match. So a build that raises this must keep the
/// Lease's key and the seal's `version` field, and must go on writing version 1 of a game's rooms while any
/// live simulation offers that game in a heartbeat without `checkpoint_version`. That release must not be
/// started afterwards.
inline constexpr std::uint32_t checkpoint_version = 1;

}  // namespace tickwire
