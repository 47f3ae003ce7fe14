#include "proto/codec/series.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <random>

namespace tickwire {
namespace {

TEST(BitStream, WritesTheDocumentedBits) {
    BitWriter writer;
    writer.write_number(2, 2);   // 1 01
    writer.write_number(13, 2);  // 00 1 101
    writer.write_number(0);      // 1
    EXPECT_EQ(std::move(writer).finish(), "\x65\x03");
}

TEST(BitStream, CarriesEveryWidthInEveryOrderAtEveryOffset) {
    std::mt19937_64 random{1};
    for (int order = 0; order <= 64; ++order) {
        for (int width = 0; width <= 64; ++width) {
            for (int offset = 0; offset < 8; ++offset) {
                const std::uint64_t number = width == 0 ? 0 : (random() | 1ULL << 63U) >> (64 - width);
                BitWriter writer;
                writer.write_bits(0, offset);
                writer.write_number(number, order);
                const std::string bytes = std::move(writer).finish();
                ASSERT_EQ(std::ssize(bytes), (offset + coded_bits(width, order) + 7) / 8);

                for (const bool is_cut : {false, true}) {
                    BitReader reader{std::string_view{bytes}.substr(0, bytes.size() - (is_cut ? 1 : 0))};
                    ASSERT_EQ(reader.read_bits(offset), 0U);
                    ASSERT_EQ(reader.read_number(order), is_cut ? 0 : number) << width << " in " << order;
                    ASSERT_EQ(reader.failed(), is_cut);
                }
            }
        }
    }
}

TEST(BitStream, RefusesANumberOfOver64BitsAndThenGivesZeros) {
    const std::string bytes = std::string(9, '\0') + std::string(20, '\xff');
    BitReader reader{bytes};
    EXPECT_EQ(reader.read_number(), 0U);
    EXPECT_TRUE(reader.failed());
    EXPECT_EQ(reader.read_bits(64), 0U);
    EXPECT_EQ(reader.read_number(8), 0U);
}

/// Tries each order in turn.
std::size_t shortest_dense_bits(std::span<const std::int64_t> numbers) {
    const auto width_of = [](std::uint64_t number) { return static_cast<int>(std::bit_width(number)); };
    int shortest = std::numeric_limits<int>::max();
    for (int order = 0; order <= 64; ++order) {
        int bits = 2 + coded_bits(width_of(order), 0);
        for (const std::int64_t number : numbers) bits += coded_bits(width_of(fold_sign(number)), order);
        shortest = std::min(shortest, bits);
    }
    return shortest;
}

TEST(Series, TakesTheBitsThatItSaysAndNoMoreThanAnyOrderWould) {
    std::mt19937_64 random{2};
    for (int round = 0; round < 500; ++round) {
        std::vector<std::int64_t> numbers(1 + random() % 40);
        const auto shift = random() % 64;
        const auto zeros_in_eight = random() % 8;
        for (std::int64_t& number : numbers)
            number = random() % 8 < zeros_in_eight ? 0 : static_cast<std::int64_t>(random()) >> shift;

        std::vector<Series::Entry> entries;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            if (numbers[i] != 0) entries.push_back({i, numbers[i]});
        }
        const Series series{entries, numbers.size()};
        BitWriter writer;
        series.write(writer);
        const std::string bytes = std::move(writer).finish();
        ASSERT_EQ(bytes.size(), (series.bits() + 7) / 8);
        ASSERT_LE(series.bits(), shortest_dense_bits(numbers));

        BitReader reader{bytes};
        std::vector<std::int64_t> received(numbers.size());
        Series::read(reader, numbers.size(), entries);
        for (const auto [index, value] : entries) received.at(index) = value;
        ASSERT_EQ(received, numbers);
    }
}

}  // namespace
}  // namespace tickwire
