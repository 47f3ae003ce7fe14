#include "services/runtime/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace tickwire {
namespace {

namespace fs = std::filesystem;

std::size_t cores_in_affinity() {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return std::max(std::thread::hardware_concurrency(), 1U);
}

/// Where there is no quota, version 2 says "max" and version 1 says -1.
std::optional<std::size_t> quota_of(const fs::path& group) {
    std::int64_t quota_us = 0;
    std::int64_t period_us = 0;
    std::ifstream{group / "cpu.max"} >> quota_us >> period_us;
    std::ifstream{group / "cpu.cfs_quota_us"} >> quota_us;
    std::ifstream{group / "cpu.cfs_period_us"} >> period_us;
    if (quota_us <= 0 || period_us <= 0) return std::nullopt;
    return (quota_us - 1) / period_us + 1;
}

/// This process's groups and their ancestors. A container may be told its group's path on the host, and yet
/// have that group mounted at the top, so not all of these exist.
std::vector<fs::path> cpu_groups(const fs::path& root) {
    std::vector<fs::path> groups;
    std::ifstream memberships{root / "proc/self/cgroup"};
    // Lines such as "0::/system.slice/game.service" in version 2, and "4:cpu,cpuacct:/docker/1f" in 1.
    for (std::string number, controllers, path; std::getline(memberships, number, ':') &&
                                                std::getline(memberships, controllers, ':') &&
                                                std::getline(memberships, path);) {
        if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos) continue;
        groups.push_back(root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu"));
        for (const fs::path& name : fs::path{path}.relative_path()) groups.push_back(groups.back() / name);
    }
    return groups;
}

}  // namespace

std::size_t usable_cores() {
    return std::min(cores_in_affinity(), quota_in_cores("/").value_or(SIZE_MAX));
}

std::optional<std::size_t> quota_in_cores(const fs::path& root) {
    std::optional<std::size_t> tightest;
    for (const fs::path& group : cpu_groups(root)) {
        if (const auto quota = quota_of(group)) tightest = std::min(*quota, tightest.value_or(SIZE_MAX));
    }
    return tightest;
}

}  // namespace tickwire
