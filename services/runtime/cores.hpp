#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace tickwire {

/// How many cores this process can keep busy, going by its CPU affinity and its container's quota.
[[nodiscard]] std::size_t usable_cores();

/// The tightest CPU quota of this process's control groups, of version 1 or 2, rounded up to whole cores.
/// `root` is where /proc and /sys are found.
[[nodiscard]] std::optional<std::size_t> quota_in_cores(const std::filesystem::path& root);

}  // namespace tickwire
