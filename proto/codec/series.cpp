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

    void add(std::uint64_t number, std::size_t count = 1) {
        const auto width = static_cast<int>(std::bit_width(number));
        counts_[width] += static_cast<std::uint32_t>(count);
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

/// Calls `visit(zeros before it, folded number - 1)` for each entry.
void for_each_gap(std::span<const Series::Entry> entries, auto visit) {
    std::size_t next = 0;
    for (const auto [index, value] : entries) {
        visit(index - next, fold_sign(value) - 1);
        next = index + 1;
    }
}

int read_order(BitReader& reader) {
    return static_cast<int>(reader.read_count(max_order));
}

}  // namespace

Series::Series(std::span<const Entry> entries, std::size_t length) : entries_(entries), length_(length) {
    if (entries.empty()) return;

    const std::size_t zeros = length - entries.size();
    Widths all;
    all.add(0, zeros);
    for (const Entry& entry : entries) all.add(fold_sign(entry.value));
    const auto dense_code = all.cheapest();
    order_ = dense_code.order;
    bits_ = 2 + dense_code.bits;
    // Each gap takes a bit at least, which leaving out the zeros would have to repay.
    if (zeros * coded_bits(0, order_) < entries.size()) return;

    Widths gaps;
    Widths nonzero;
    for_each_gap(entries, [&](std::size_t gap, std::uint64_t number) {
        gaps.add(gap);
        nonzero.add(number);
    });
    const auto gap_code = gaps.cheapest();
    const auto sparse_code = nonzero.cheapest();
    const std::size_t sparse_bits = 2 + bits_of(entries.size()) + gap_code.bits + sparse_code.bits;
    if (sparse_bits >= bits_) return;
    is_sparse_ = true;
    order_ = sparse_code.order;
    gap_order_ = gap_code.order;
    bits_ = sparse_bits;
}

void Series::write(BitWriter& writer) const {
    writer.write_bit(!entries_.empty());
    if (entries_.empty()) return;
    writer.write_bit(is_sparse_);
    writer.write_number(order_);
    if (!is_sparse_) {
        auto entry = entries_.begin();
        for (std::size_t i = 0; i < length_; ++i)
            writer.write_number(entry != entries_.end() && entry->index == i ? fold_sign(entry++->value) : 0,
                                order_);
        return;
    }
    writer.write_number(gap_order_);
    writer.write_number(entries_.size());
    for_each_gap(entries_, [&](std::size_t gap, std::uint64_t number) {
        writer.write_number(gap, gap_order_);
        writer.write_number(number, order_);
    });
}

void Series::read(BitReader& reader, std::size_t length, std::vector<Entry>& entries) {
    entries.clear();
    if (!reader.read_bit()) return;
    const bool is_sparse = reader.read_bit();
    const int order = read_order(reader);
    if (!is_sparse) {
        for (std::size_t i = 0; i < length; ++i) {
            if (const std::uint64_t number = reader.read_number(order))
                entries.push_back({i, unfold_sign(number)});
        }
        return;
    }
    const int gap_order = read_order(reader);
    std::size_t next = 0;
    for (std::size_t left = reader.read_count(length); left > 0; --left) {
        const std::size_t index = next + reader.read_count(length - next - left, gap_order);
        entries.push_back({index, unfold_sign(reader.read_number(order) + 1)});
        next = index + 1;
    }
}

}  // namespace tickwire
