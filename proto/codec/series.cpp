#include "proto/codec/series.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace tickwire {
namespace {

constexpr int max_order = 64;

std::size_t bits_of(std::uint64_t number) {
    return static_cast<std::size_t>(coded_bits(static_cast<int>(std::bit_width(number)), 0));
}

/// A histogram of the numbers' bit widths, which is enough to compute the cost of every order.
class Widths {
public:
    struct Code {
        int order = 0;
        /// Includes the bits that state the order.
        std::size_t bits = std::numeric_limits<std::size_t>::max();
    };

    void add(std::uint64_t number) {
        const auto width = static_cast<int>(std::bit_width(number));
        ++counts_[width];
        widest_ = std::max(widest_, width);
    }

    [[nodiscard]] Code cheapest() const {
        std::size_t wider = 0;
        std::size_t bits = 0;
        for (int width = 0; width <= widest_; ++width) {
            wider += counts_[width];
            bits += std::size_t{counts_[width]} * coded_bits(width, 0);
        }
        Code best;
        std::size_t fitting = 0;
        for (int order = 0; order <= widest_; ++order) {
            if (const std::size_t total = bits + bits_of(order); total < best.bits) best = {order, total};
            // Raising the order by 1 adds a bit to each number that fits the current order, and saves a bit
            // on each number that is too wide even for the next order.
            fitting += counts_[order];
            wider -= counts_[order];
            bits = bits + fitting - (wider - counts_[order + 1]);
        }
        return best;
    }

private:
    std::array<std::uint32_t, max_order + 2> counts_{};
    int widest_ = 0;
};

/// Calls `visit(zeros before it, folded number - 1)` for each number that is not zero.
void for_each_nonzero(std::span<const std::int64_t> numbers, auto visit) {
    std::size_t gap = 0;
    for (const std::int64_t number : numbers) {
        if (number == 0) {
            ++gap;
        } else {
            visit(gap, fold_sign(number) - 1);
            gap = 0;
        }
    }
}

int read_order(BitReader& reader) {
    return static_cast<int>(reader.read_count(max_order));
}

}  // namespace

Series::Series(std::span<const std::int64_t> numbers)
    : numbers_(numbers), nonzero_count_(numbers.size() - std::ranges::count(numbers, 0)) {
    if (is_zero()) return;

    Widths all;
    for (const std::int64_t number : numbers) all.add(fold_sign(number));
    const auto dense_code = all.cheapest();
    order_ = dense_code.order;
    bits_ = 2 + dense_code.bits;
    // The sparse form spends at least a bit on each gap, so it cannot win if the zeros cost less than that.
    if ((numbers.size() - nonzero_count_) * coded_bits(0, order_) < nonzero_count_) return;

    Widths gaps;
    Widths nonzero;
    for_each_nonzero(numbers, [&](std::size_t gap, std::uint64_t number) {
        gaps.add(gap);
        nonzero.add(number);
    });
    const auto gap_code = gaps.cheapest();
    const auto sparse_code = nonzero.cheapest();
    const std::size_t sparse_bits = 2 + bits_of(nonzero_count_) + gap_code.bits + sparse_code.bits;
    if (sparse_bits >= bits_) return;
    is_sparse_ = true;
    order_ = sparse_code.order;
    gap_order_ = gap_code.order;
    bits_ = sparse_bits;
}

void Series::write(BitWriter& writer) const {
    writer.write_bit(!is_zero());
    if (is_zero()) return;
    writer.write_bit(is_sparse_);
    writer.write_number(order_);
    if (!is_sparse_) {
        for (const std::int64_t number : numbers_) writer.write_number(fold_sign(number), order_);
        return;
    }
    writer.write_number(gap_order_);
    writer.write_number(nonzero_count_);
    for_each_nonzero(numbers_, [&](std::size_t gap, std::uint64_t number) {
        writer.write_number(gap, gap_order_);
        writer.write_number(number, order_);
    });
}

void Series::read(BitReader& reader, std::span<std::int64_t> numbers) {
    std::ranges::fill(numbers, 0);
    if (!reader.read_bit()) return;
    const bool is_sparse = reader.read_bit();
    const int order = read_order(reader);
    if (!is_sparse) {
        for (std::int64_t& number : numbers) number = unfold_sign(reader.read_number(order));
        return;
    }
    const int gap_order = read_order(reader);
    for (std::size_t left = reader.read_count(numbers.size()); left > 0; --left) {
        const std::size_t gap = reader.read_count(numbers.size() - left, gap_order);
        numbers[gap] = unfold_sign(reader.read_number(order) + 1);
        numbers = numbers.subspan(gap + 1);
    }
}

}  // namespace tickwire
