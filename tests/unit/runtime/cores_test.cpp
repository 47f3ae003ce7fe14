#include "services/runtime/cores.hpp"

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <fstream>
#include <thread>

namespace tickwire {
namespace {

namespace fs = std::filesystem;

class Quota : public testing::Test {
protected:
    void TearDown() override { fs::remove_all(root); }

    void write(const fs::path& file, const std::string& text) const {
        fs::create_directories((root / file).parent_path());
        std::ofstream{root / file} << text << '\n';
    }

    const fs::path root = fs::temp_directory_path() / ("tickwire-quota-" + std::to_string(getpid()));
};

TEST_F(Quota, IsTheTightestAmongAncestorsInVersion2) {
    write("proc/self/cgroup", "0::/pods/pod/game");
    write("sys/fs/cgroup/pods/cpu.max", "800000 100000");
    write("sys/fs/cgroup/pods/pod/cpu.max", "250000 100000");
    write("sys/fs/cgroup/pods/pod/game/cpu.max", "max 100000");

    EXPECT_EQ(quota_in_cores(root), 3);
}

TEST_F(Quota, IsFoundAtTheTopOfAContainersMountInVersion1) {
    write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1f\n0::/");
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000");
    write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
    write("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000");
    write("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000");

    EXPECT_EQ(quota_in_cores(root), 2);
}

TEST_F(Quota, MayBeAbsent) {
    EXPECT_EQ(quota_in_cores(root), std::nullopt);

    write("proc/self/cgroup", "1:cpu:/");
    write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
    write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
    EXPECT_EQ(quota_in_cores(root), std::nullopt);
}

TEST(UsableCores, FollowTheAffinity) {
    const std::jthread pinned{[] {
        cpu_set_t one{};
        CPU_SET(sched_getcpu(), &one);
        ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
        EXPECT_EQ(usable_cores(), 1);
    }};
}

}  // namespace
}  // namespace tickwire
