#include "proto/codec/blob_coding.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace tickwire {
namespace {

using Texts = std::vector<std::string>;

/// In bytes. It also checks that the patch gives `after`.
std::size_t patch_size(const Blob& before, const Blob& after) {
    BitWriter writer;
    write_blob_patch(writer, before, after);
    const std::string bytes = std::move(writer).finish();
    Blob empty = before;
    std::visit([](auto& value) { value.clear(); }, empty);
    BitReader reader{bytes};
    const SharedBlob read =
        read_blob_patch(reader, {std::make_shared<const Blob>(empty), 65'536, 65'536}, before);
    EXPECT_TRUE(!reader.failed() && reader.at_end() && *read == after);
    return bytes.size();
}

Texts swords(int count) {
    Texts list;
    for (int i = 0; i < count; ++i) list.push_back("a fine sword, number " + std::to_string(i));
    return list;
}

TEST(BlobPatch, ChangingInsertingOrRemovingItemsCostsOnlyThoseItems) {
    const Texts before = swords(10'000);
    Texts after = before;
    after[7'000][2] = 'w';
    EXPECT_LE(patch_size(before, after), 8U);
    after[15][2] = 'w';
    EXPECT_LE(patch_size(before, after), 14U);

    after = before;
    after.insert(after.begin() + 100, "axe");
    EXPECT_LE(patch_size(before, after), 8U);
    after = before;
    after.erase(after.begin() + 100, after.begin() + 5'000);
    EXPECT_LE(patch_size(before, after), 8U);
}

TEST(BlobPatch, AQueueCostsWhatWasPushed) {
    std::vector<std::int64_t> before(200);
    std::iota(before.begin(), before.end(), 1'000'000);
    std::vector<std::int64_t> after{before.begin() + 2, before.end()};
    after.insert(after.end(), {5, 6});
    EXPECT_LE(patch_size(before, after), 8U);
}

TEST(BlobPatch, AnEditToALongStringCostsTheEdit) {
    const std::string before(65'000, 'x');
    EXPECT_LE(patch_size(before, before.substr(0, 30'000) + "hello" + before.substr(30'000)), 16U);
}

TEST(BlobPatch, TurnsAnyListIntoAnyOther) {
    std::mt19937 random{1};
    const auto any_list = [&] {
        Texts list(random() % 50);
        for (std::string& item : list) item.assign(random() % 3, static_cast<char>('a' + random() % 2));
        return list;
    };
    for (int round = 0; round < 500; ++round) patch_size(any_list(), any_list());
}

TEST(BlobPatch, RefusesAResultBeyondTheLimits) {
    BitWriter writer;
    write_blob_patch(writer, swords(3), swords(5));
    const std::string bytes = std::move(writer).finish();
    BitReader reader{bytes};
    std::ignore = read_blob_patch(reader, {std::make_shared<const Blob>(Texts{}), 4, 100}, swords(3));
    EXPECT_TRUE(reader.failed());
}

}  // namespace
}  // namespace tickwire
