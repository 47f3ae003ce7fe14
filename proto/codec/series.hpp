#pragma once

#include "proto/codec/bit_stream.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace tickwire {

/// Writes a run of signed numbers, whose length the reader knows, in the shortest of three forms: all zero,
/// dense (a code for each number), or sparse (the numbers that are not zero, with the gaps between them).
/// The work follows the numbers that are not zero, and not the length.
class Series {
public:
    /// A number that is not zero.
    struct Entry {
        std::size_t index = 0;
        std::int64_t value = 0;
    };

    /// The entries are in ascending order of index, and must outlive this.
    Series(std::span<const Entry> entries, std::size_t length);

    [[nodiscard]] std::size_t bits() const { return bits_; }

    void write(BitWriter& writer) const;
    /// Replaces the entries.
    static void read(BitReader& reader, std::size_t length, std::vector<Entry>& entries);

private:
    std::span<const Entry> entries_;
    std::size_t length_;
    std::size_t bits_ = 1;
    bool is_sparse_ = false;
    int order_ = 0;
    int gap_order_ = 0;
};

}  // namespace tickwire
