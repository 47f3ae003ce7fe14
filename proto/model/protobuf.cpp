#include "proto/model/protobuf.hpp"

namespace tickwire::wire {
namespace {

constexpr unsigned type_bits = 3;
/// A varint has 7 bits to a byte, lowest first. The top bit says that another byte follows.
constexpr unsigned more_follows = 0x80;

std::size_t width_of(WireType fixed) {
    return fixed == WireType::fixed32 ? 4 : 8;
}

}  // namespace

void Reader::fail() {
    has_failed_ = true;
    rest_ = {};
}

Tag Reader::tag() {
    const auto bits = static_cast<std::uint32_t>(varint());
    const Tag tag{bits >> type_bits, static_cast<WireType>(bits % (1U << type_bits))};
    if (tag.number == 0 || (tag.type > WireType::length_delimited && tag.type != WireType::fixed32)) fail();
    return tag;
}

std::uint64_t Reader::number(WireType type) {
    if (type == WireType::varint) return varint();
    std::uint64_t bits = 0;
    unsigned shift = 0;
    for (const unsigned char byte : take(width_of(type))) {
        bits |= std::uint64_t{byte} << shift;
        shift += 8;
    }
    return bits;
}

std::string_view Reader::length_delimited() {
    return take(varint());
}

void Reader::skip(WireType type) {
    if (type == WireType::length_delimited) {
        length_delimited();
    } else {
        number(type);
    }
}

std::uint64_t Reader::varint() {
    std::uint64_t bits = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
        const auto byte = static_cast<unsigned char>(rest_.front());
        rest_.remove_prefix(1);
        bits |= std::uint64_t{byte % more_follows} << shift;
        if (byte < more_follows) return bits;
    }
    fail();
    return 0;
}

std::string_view Reader::take(std::uint64_t count) {
    if (count > rest_.size()) {
        fail();
        return {};
    }
    const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(count));
    rest_.remove_prefix(taken.size());
    return taken;
}

void Writer::tag(Tag tag) {
    number(WireType::varint, tag.number << type_bits | static_cast<unsigned>(tag.type));
}

void Writer::number(WireType type, std::uint64_t bits) {
    if (type == WireType::varint) {
        for (; bits >= more_follows; bits >>= 7U) bytes_ += static_cast<char>(bits | more_follows);
        bytes_ += static_cast<char>(bits);
    } else {
        for (std::size_t i = 0; i < width_of(type); ++i) bytes_ += static_cast<char>(bits >> (8 * i));
    }
}

void Writer::length_delimited(std::uint32_t field_number, std::string_view content) {
    tag({field_number, WireType::length_delimited});
    number(WireType::varint, content.size());
    bytes_ += content;
}

std::size_t Writer::open(std::uint32_t field_number) {
    tag({field_number, WireType::length_delimited});
    // Most lengths take one byte.
    bytes_ += '\0';
    return bytes_.size();
}

void Writer::close(std::size_t start) {
    std::string length;
    Writer{length}.number(WireType::varint, bytes_.size() - start);
    bytes_.replace(start - 1, 1, length);
}

}  // namespace tickwire::wire
