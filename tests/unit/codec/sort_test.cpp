#include "proto/model/sort.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace tickwire {
namespace {

TEST(ShellSort, AgreesWithTheStandardSortAtEverySize) {
    std::mt19937 random{1};
    for (std::size_t size = 0; size < 5000; size += 1 + size / 4) {
        // Strings, because one that was used after a move would show.
        std::vector<std::string> items(size);
        for (std::string& item : items) item = std::to_string(random() % size);
        std::vector<std::string> expected = items;
        std::ranges::sort(expected);

        shell_sort(items);
        EXPECT_EQ(items, expected);
    }
}

}  // namespace
}  // namespace tickwire
