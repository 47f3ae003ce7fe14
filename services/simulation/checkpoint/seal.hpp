#pragma once

#include <tickwire/v1/checkpoint.pb.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace tickwire {

inline constexpr std::uint32_t checkpoint_version = 1;

/// Adds the version and a checksum. Returns a serialized SealedCheckpoint.
[[nodiscard]] std::string seal(const v1::Checkpoint& checkpoint);
/// Throws if the bytes are damaged or of a newer version.
[[nodiscard]] v1::Checkpoint unseal(std::string_view bytes);

}  // namespace tickwire
