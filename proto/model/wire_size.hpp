#pragma once

#include <tickwire/record.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace tickwire {

inline constexpr std::size_t max_varint_bytes = 10;

// Upper bounds of sizes in protobuf, in bytes: the text, and a varint for each integer, string and list.

[[nodiscard]] inline std::size_t max_wire_size(std::int64_t /*integer*/) {
    return max_varint_bytes;
}

[[nodiscard]] inline std::size_t max_wire_size(const std::string& text) {
    return max_varint_bytes + text.size();
}

[[nodiscard]] inline std::size_t max_wire_size(const Blob& blob);

template <class Item>
[[nodiscard]] std::size_t max_wire_size(const std::vector<Item>& list) {
    std::size_t bytes = max_varint_bytes;
    for (const Item& item : list) bytes += max_wire_size(item);
    return bytes;
}

inline std::size_t max_wire_size(const Blob& blob) {
    return std::visit([](const auto& value) { return max_wire_size(value); }, blob);
}

[[nodiscard]] inline std::size_t max_wire_size_of_blobs(const Record& record) {
    std::size_t bytes = 0;
    for (const Blob& blob : record.blobs()) bytes += max_wire_size(blob);
    return bytes;
}

[[nodiscard]] inline std::size_t max_wire_size(const Record& record) {
    return max_varint_bytes * record.numbers().size() + max_wire_size_of_blobs(record);
}

}  // namespace tickwire
