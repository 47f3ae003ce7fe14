#include "proto/codec/bit_stream.hpp"

#include <algorithm>
#include <bit>

namespace tickwire {
namespace {

/// For counts below 64.
constexpr std::uint64_t lowest(std::uint64_t bits, int count) {
    return bits & ((std::uint64_t{1} << count) - 1);
}

}  // namespace

void BitWriter::write_bits(std::uint64_t bits, int count) {
    while (count > 0) {
        const int taken = std::min(count, 32);
        pending_ |= lowest(bits, taken) << pending_count_;
        for (pending_count_ += taken; pending_count_ >= 8; pending_count_ -= 8) {
            bytes_.push_back(static_cast<char>(pending_));
            pending_ >>= 8U;
        }
        bits >>= taken;
        count -= taken;
    }
}

void BitWriter::write_number(std::uint64_t number, int order) {
    const auto width = static_cast<int>(std::bit_width(number));
    write_bits(0, std::max(width - order, 0));
    write_bit(true);
    write_bits(number, width <= order ? order : width - 1);
}

std::string BitWriter::finish() && {
    if (pending_count_ > 0) bytes_.push_back(static_cast<char>(pending_));
    return std::move(bytes_);
}

std::uint64_t BitReader::read_bits(int count) {
    if (static_cast<std::size_t>(count) > bits_left()) fail();
    if (failed_) return 0;
    std::uint64_t bits = 0;
    for (int filled = 0; filled < count;) {
        const auto skipped = static_cast<int>(position_ % 8);
        const int taken = std::min(8 - skipped, count - filled);
        bits |= lowest(static_cast<unsigned char>(bytes_[position_ / 8]) >> skipped, taken) << filled;
        filled += taken;
        position_ += static_cast<std::size_t>(taken);
    }
    return bits;
}

std::uint64_t BitReader::read_number(int order) {
    int width = order;
    while (!read_bit()) {
        if (++width > 64) fail();
        if (failed_) return 0;
    }
    if (width == order) return read_bits(order);
    const std::uint64_t number = read_bits(width - 1) | std::uint64_t{1} << (width - 1);
    return failed_ ? 0 : number;
}

std::size_t BitReader::read_count(std::size_t most, int order) {
    const std::uint64_t number = read_number(order);
    if (number > most) fail();
    return failed_ ? 0 : static_cast<std::size_t>(number);
}

}  // namespace tickwire
