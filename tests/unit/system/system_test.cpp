#include "tests/unit/system/storm.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace tickwire::testing {
namespace {

std::uint32_t setting(const char* name, std::uint32_t fallback) {
    const char* value = std::getenv(name);
    return value == nullptr ? fallback : static_cast<std::uint32_t>(std::stoul(value));
}

TEST(System, ComesThroughAnyStormWhole) {
    const std::uint32_t first = setting("FIRST_SEED", 1);
    const std::uint32_t count = setting("SEEDS", 200);
    std::size_t survivors = 0;
    std::size_t answers = 0;
    for (std::uint32_t seed = first; seed < first + count; ++seed) {
        Storm storm{seed};
        const std::vector<std::string> complaints = storm.run();
        EXPECT_TRUE(complaints.empty())
            << complaints.front() << ". To see why: FIRST_SEED=" << seed << " SEEDS=1\n"
            << (count == 1 ? storm.story() : "");
        survivors += storm.survivors();
        answers += storm.answers();
    }
    // Storms that closed every client would leave nothing to compare.
    EXPECT_GE(survivors, 2 * (count - 1));
    EXPECT_GE(answers, 5 * (count - 1));
}

}  // namespace
}  // namespace tickwire::testing
