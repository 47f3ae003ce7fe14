#include "proto/model/values/item.hpp"

#include "proto/model/protobuf.hpp"

#include <bit>

namespace tickwire {
namespace {

using wire::WireType;

constexpr std::uint32_t numbers_field = 1;
constexpr std::uint32_t blobs_field = 2;
/// Of `Blob.Integers` and `Blob.Strings`.
constexpr std::uint32_t items_field = 1;

template <class Number>
constexpr WireType wire_type_of = std::same_as<Number, double> ? WireType::fixed64 : WireType::varint;

template <class Number>
void write_packed(wire::Writer& writer, std::uint32_t field, std::span<const Number> numbers) {
    if (numbers.empty()) return;
    const std::size_t start = writer.open(field);
    for (const Number number : numbers) {
        const auto bits = std::bit_cast<std::uint64_t>(number);
        writer.number(wire_type_of<Number>, std::same_as<Number, double> ? bits : wire::to_zigzag(bits));
    }
    writer.close(start);
}

/// A Blob's alternatives are numbered from 1, in the order of the variant.
void write_item_blob(wire::Writer& writer, const Blob& blob) {
    const auto alternative = static_cast<std::uint32_t>(blob.index() + 1);
    if (const auto* data = std::get_if<std::string>(&blob))
        return writer.length_delimited(alternative, *data);

    const std::size_t start = writer.open(alternative);
    if (const auto* integers = std::get_if<std::vector<std::int64_t>>(&blob))
        write_packed<std::int64_t>(writer, items_field, *integers);
    if (const auto* strings = std::get_if<std::vector<std::string>>(&blob)) {
        for (const std::string& item : *strings) writer.length_delimited(items_field, item);
    }
    writer.close(start);
}

/// Reads a repeated field's numbers, packed or single, and hands each to `add`.
template <class Number>
void read_repeated(wire::Reader& reader, WireType type, auto add) {
    const auto read_one = [&](wire::Reader& from) {
        const std::uint64_t bits = from.number(wire_type_of<Number>);
        add(std::bit_cast<Number>(std::same_as<Number, double> ? bits : wire::from_zigzag(bits)));
    };
    if (type == wire_type_of<Number>) return read_one(reader);
    if (type != WireType::length_delimited) return reader.fail();
    wire::Reader packed{reader.length_delimited()};
    while (!packed.is_at_end()) read_one(packed);
    if (packed.has_failed()) reader.fail();
}

/// Reads a `Blob.Integers` or a `Blob.Strings`.
bool read_item_list(std::string_view bytes, Blob& blob) {
    wire::Reader reader{bytes};
    while (!reader.is_at_end()) {
        const wire::Tag tag = reader.tag();
        if (tag.number != items_field) {
            reader.skip(tag.type);
        } else if (auto* integers = std::get_if<std::vector<std::int64_t>>(&blob)) {
            read_repeated<std::int64_t>(reader, tag.type,
                                        [&](std::int64_t item) { integers->push_back(item); });
        } else if (tag.type == WireType::length_delimited) {
            std::get_if<std::vector<std::string>>(&blob)->emplace_back(reader.length_delimited());
        } else {
            return false;
        }
    }
    return !reader.has_failed();
}

/// Some protobuf libraries leave an empty value unset.
bool read_item_blob(std::string_view bytes, Blob& blob) {
    std::visit([](auto& value) { value.clear(); }, blob);
    wire::Reader reader{bytes};
    while (!reader.is_at_end()) {
        const wire::Tag tag = reader.tag();
        if (tag.number != blob.index() + 1 || tag.type != WireType::length_delimited) return false;
        if (auto* data = std::get_if<std::string>(&blob)) {
            *data = reader.length_delimited();
        } else if (!read_item_list(reader.length_delimited(), blob)) {
            return false;
        }
    }
    return !reader.has_failed();
}

}  // namespace

template <class Number>
std::string encode_item(std::span<const Number> numbers, std::span<const Blob> blobs) {
    std::string bytes;
    wire::Writer writer{bytes};
    write_packed(writer, numbers_field, numbers);
    for (const Blob& blob : blobs) {
        const std::size_t start = writer.open(blobs_field);
        write_item_blob(writer, blob);
        writer.close(start);
    }
    return bytes;
}

template <class Number>
bool decode_item(std::string_view bytes, std::span<Number> numbers, std::span<Blob> blobs) {
    std::size_t number_count = 0;
    std::size_t blob_count = 0;
    wire::Reader reader{bytes};
    while (!reader.is_at_end()) {
        const wire::Tag tag = reader.tag();
        if (tag.number == numbers_field) {
            read_repeated<Number>(reader, tag.type, [&](Number number) {
                if (number_count < numbers.size()) numbers[number_count] = number;
                ++number_count;
            });
        } else if (tag.number != blobs_field) {
            reader.skip(tag.type);
        } else if (tag.type != WireType::length_delimited || blob_count == blobs.size() ||
                   !read_item_blob(reader.length_delimited(), blobs[blob_count++])) {
            return false;
        }
    }
    return !reader.has_failed() && number_count == numbers.size() && blob_count == blobs.size();
}

template std::string encode_item(std::span<const double>, std::span<const Blob>);
template std::string encode_item(std::span<const std::int64_t>, std::span<const Blob>);
template bool decode_item(std::string_view, std::span<double>, std::span<Blob>);
template bool decode_item(std::string_view, std::span<std::int64_t>, std::span<Blob>);

}  // namespace tickwire
