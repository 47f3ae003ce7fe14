#include "services/gateway/files/gzip_cache.hpp"

#include "tests/unit/files/web_folder.hpp"

#include <random>

namespace tickwire::test {
namespace {

/// Each byte holds this many random bits.
std::string noise(std::size_t size, unsigned bits) {
    std::mt19937 random{1};
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random() % (1U << bits));
    return bytes;
}

class GzipCacheTest : public testing::Test {
protected:
    std::shared_ptr<const GzipCache::Copy> finished(const std::string& name, const std::string& tag,
                                                    std::uint64_t size) {
        auto copy = cache.find(folder.path / name, {tag, size});
        while (copy && !copy->is_done) std::this_thread::yield();
        return copy;
    }

    WebFolder folder;
    GzipCache cache{{.max_file_bytes = 100'000, .capacity_bytes = 250'000}};
};

TEST_F(GzipCacheTest, CompressesEachVersionOnce) {
    folder.add("a", std::string(100'000, 'a'));
    const auto first = finished("a", "1", 100'000);

    EXPECT_TRUE(first->bytes.starts_with("\x1f\x8b"));
    EXPECT_LT(first->bytes.size(), 1000U);
    EXPECT_EQ(finished("a", "1", 100'000), first);
    EXPECT_NE(finished("a", "2", 100'000), first);
}

TEST_F(GzipCacheTest, PassesOverFilesThatAreTooSmallOrTooLarge) {
    EXPECT_EQ(finished("a", "1", 255), nullptr);
    EXPECT_EQ(finished("a", "1", 100'001), nullptr);
}

TEST_F(GzipCacheTest, HasNoCopyOfAFileThatDoesNotShrinkOrHasChanged) {
    folder.add("noise", noise(100'000, 8));
    folder.add("a", std::string(5000, 'a'));

    EXPECT_EQ(finished("noise", "1", 100'000)->bytes, "");
    EXPECT_EQ(finished("a", "shorter", 4999)->bytes, "");
    EXPECT_EQ(finished("a", "longer", 5001)->bytes, "");
    EXPECT_EQ(finished("gone", "1", 5000)->bytes, "");
}

TEST_F(GzipCacheTest, FinishesASmallFileBeforeALargeOneThatCameFirst) {
    constexpr std::uint64_t endless = 100'000'000'000;
    std::filesystem::resize_file(folder.add("level"), endless);
    folder.add("script", std::string(5000, 'a'));
    GzipCache roomy{{.max_file_bytes = endless, .capacity_bytes = 2 * endless}};

    const auto level = roomy.find(folder.path / "level", {"1", endless});
    for (const char* tag : {"1", "2"}) {
        const auto script = roomy.find(folder.path / "script", {tag, 5000});
        while (!script->is_done) std::this_thread::yield();
    }

    EXPECT_FALSE(level->is_done);
}

TEST_F(GzipCacheTest, MakesRoomOnlyFromCopiesThatNobodyIsSending) {
    folder.add("a", noise(100'000, 7));
    auto first = finished("a", "1", 100'000);
    auto second = finished("a", "2", 100'000);
    EXPECT_EQ(finished("a", "3", 100'000), nullptr);

    const std::weak_ptr recent = finished("a", "1", 100'000);
    const std::weak_ptr old = second;
    first = second = nullptr;

    EXPECT_NE(finished("a", "3", 100'000), nullptr);
    EXPECT_TRUE(old.expired());
    EXPECT_FALSE(recent.expired());
}

}  // namespace
}  // namespace tickwire::test
