#pragma once

#include "proto/codec/bit_stream.hpp"

#include <cstdint>
#include <span>

namespace tickwire {

/// Codes a sequence of signed numbers whose length the reader knows, in the shortest of three forms: all
/// zero; dense, with a code for each number; or sparse, with only the nonzero numbers and the gaps between
/// them.
class Series {
public:
    /// The numbers must outlive this.
    explicit Series(std::span<const std::int64_t> numbers);

    [[nodiscard]] std::size_t bits() const { return bits_; }
    [[nodiscard]] bool is_zero() const { return nonzero_count_ == 0; }

    void write(BitWriter& writer) const;
    static void read(BitReader& reader, std::span<std::int64_t> numbers);

private:
    std::span<const std::int64_t> numbers_;
    std::size_t nonzero_count_ = 0;
    std::size_t bits_ = 1;
    bool is_sparse_ = false;
    int order_ = 0;
    int gap_order_ = 0;
};

}  // namespace tickwire
