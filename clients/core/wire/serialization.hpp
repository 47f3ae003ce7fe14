#pragma once

#include "clients/core/wire/fields.hpp"
#include "proto/model/protobuf.hpp"

#include <bit>
#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

/// Reads and writes any struct that has `fields`, by protobuf's rules.
namespace tickwire::wire {
namespace serialization {

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T, Encoding E>
constexpr WireType wire_type = !Number<T>                ? WireType::length_delimited
                               : std::same_as<T, double> ? WireType::fixed64
                               : E == Encoding::fixed32  ? WireType::fixed32
                                                         : WireType::varint;

template <Encoding E, Number T>
std::uint64_t to_bits(T value) {
    if constexpr (std::same_as<T, double>) return std::bit_cast<std::uint64_t>(value);
    const auto bits = static_cast<std::uint64_t>(value);
    return E == Encoding::sint64 ? to_zigzag(bits) : bits;
}

template <Encoding E, Number T>
T from_bits(std::uint64_t bits) {
    if constexpr (std::same_as<T, double>) return std::bit_cast<double>(bits);
    return static_cast<T>(E == Encoding::sint64 ? from_zigzag(bits) : bits);
}

template <class Variant>
constexpr std::uint32_t first_number =
    std::same_as<std::variant_alternative_t<0, Variant>, std::monostate> ? 0 : 1;

/// A oneof cannot hold a repeated field, so a list in one is a message whose field 1 has the items.
template <class Item>
constexpr Encoding item_encoding = std::same_as<Item, std::int64_t> ? Encoding::sint64 : Encoding::plain;

/// As in libprotobuf. A message that can hold itself could otherwise overflow the stack.
inline constexpr int max_depth = 100;

template <class Message>
bool merge(std::string_view bytes, Message& message, int depth = 0);

/// A message that comes twice is merged, which is how the gateway puts a snapshot together.
template <Encoding E, class T>
void read_value(Reader& reader, T& value) {
    if constexpr (Number<T>) {
        value = from_bits<E, T>(reader.number(wire_type<T, E>));
    } else if constexpr (std::same_as<T, std::string>) {
        value = reader.length_delimited();
    } else if (reader.depth() >= max_depth || !merge(reader.length_delimited(), value, reader.depth() + 1)) {
        reader.fail();
    }
}

/// False, with nothing read, if the field cannot have this wire type. It then counts as unknown.
template <Encoding E, class T>
bool read_field(Reader& reader, WireType type, T& member) {
    if constexpr (is_a<T, std::vector>) {
        using Item = typename T::value_type;
        if (type == wire_type<Item, E>) {
            read_value<E>(reader, member.emplace_back());
        } else if (Number<Item> && type == WireType::length_delimited) {
            Reader packed{reader.length_delimited()};
            while (!packed.is_at_end()) read_value<E>(packed, member.emplace_back());
            if (packed.has_failed()) reader.fail();
        } else {
            return false;
        }
    } else if constexpr (is_a<T, std::optional>) {
        if (type != wire_type<typename T::value_type, E>) return false;
        read_value<E>(reader, member ? *member : member.emplace());
    } else {
        if (type != wire_type<T, E>) return false;
        read_value<E>(reader, member);
    }
    return true;
}

template <std::size_t Index = 0, class Variant>
bool read_alternative(Reader& reader, Tag tag, Variant& oneof) {
    if constexpr (Index == std::variant_size_v<Variant>) {
        return false;
    } else {
        if constexpr (constexpr std::uint32_t number = Index + first_number<Variant>; number != 0) {
            if (tag.number == number && tag.type == WireType::length_delimited) {
                if (oneof.index() != Index) oneof.template emplace<Index>();
                read_value<Encoding::plain>(reader, *std::get_if<Index>(&oneof));
                return true;
            }
        }
        return read_alternative<Index + 1>(reader, tag, oneof);
    }
}

/// False if the message has no such field.
template <class Message>
bool read_known_field(Reader& reader, Tag tag, Message& message) {
    if constexpr (is_a<Message, std::variant>) {
        return read_alternative(reader, tag, message);
    } else if constexpr (is_a<Message, std::vector>) {
        return tag.number == 1 &&
               read_field<item_encoding<typename Message::value_type>>(reader, tag.type, message);
    } else {
        const auto read = [&]<class Entry>(Entry entry) {
            return entry.number == tag.number &&
                   read_field<Entry::encoding>(reader, tag.type, message.*entry.member);
        };
        return std::apply([&](auto... entries) { return (read(entries) || ...); }, fields<Message>);
    }
}

template <class Message>
bool merge(std::string_view bytes, Message& message, int depth) {
    Reader reader{bytes, depth};
    while (!reader.is_at_end()) {
        const Tag tag = reader.tag();
        if (!read_known_field(reader, tag, message)) reader.skip(tag.type);
    }
    return !reader.has_failed();
}

template <class Message>
std::string serialize(const Message& message);

/// A zero or empty value is left out, unless its presence means something.
template <Encoding E, class T>
void write_value(Writer& writer, std::uint32_t number, const T& value, bool is_present) {
    if constexpr (Number<T>) {
        const std::uint64_t bits = to_bits<E>(value);
        if (bits == 0 && !is_present) return;
        writer.tag({number, wire_type<T, E>});
        writer.number(wire_type<T, E>, bits);
    } else if constexpr (std::same_as<T, std::string>) {
        if (is_present || !value.empty()) writer.length_delimited(number, value);
    } else {
        write_value<E>(writer, number, serialize(value), is_present);
    }
}

template <Encoding E, class T>
void write_field(Writer& writer, std::uint32_t number, const T& member) {
    if constexpr (is_a<T, std::optional>) {
        if (member) write_value<E>(writer, number, *member, true);
    } else if constexpr (!is_a<T, std::vector>) {
        write_value<E>(writer, number, member, false);
    } else if constexpr (Number<typename T::value_type>) {
        using Item = typename T::value_type;
        std::string packed;
        for (const Item item : member) Writer{packed}.number(wire_type<Item, E>, to_bits<E>(item));
        write_value<E>(writer, number, packed, false);
    } else {
        for (const auto& item : member) write_value<E>(writer, number, item, true);
    }
}

template <class Message>
std::string serialize(const Message& message) {
    std::string bytes;
    Writer writer{bytes};
    if constexpr (is_a<Message, std::variant>) {
        const auto number = static_cast<std::uint32_t>(message.index()) + first_number<Message>;
        const auto write = [&]<class T>(const T& alternative) {
            if constexpr (!std::same_as<T, std::monostate>)
                write_value<Encoding::plain>(writer, number, alternative, true);
        };
        std::visit(write, message);
    } else if constexpr (is_a<Message, std::vector>) {
        write_field<item_encoding<typename Message::value_type>>(writer, 1, message);
    } else {
        const auto write = [&]<class Entry>(Entry entry) {
            write_field<Entry::encoding>(writer, entry.number, message.*entry.member);
        };
        std::apply([&](auto... entries) { (write(entries), ...); }, fields<Message>);
    }
    return bytes;
}

}  // namespace serialization

using serialization::serialize;

/// Empty for bytes that are no such message. Unknown fields are skipped, and strings are not checked to be
/// UTF-8.
template <class Message>
[[nodiscard]] std::optional<Message> deserialize(std::string_view bytes) {
    std::optional<Message> message{std::in_place};
    if (!serialization::merge(bytes, *message)) message.reset();
    return message;
}

}  // namespace tickwire::wire
