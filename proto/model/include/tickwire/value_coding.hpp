#pragma once

#include <tickwire/field.hpp>
#include <tickwire/limits.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

/// How a C++ value is stored in a record's numbers and blobs. Games have no use for these names.
namespace tickwire::detail {

using Slot = Kind::Slot;
using Strings = std::vector<std::string>;

/// The numbers and blobs of a record, of a struct within it, or of an item.
template <class Number, class AnyBlob>
struct CellsOf {
    std::span<Number> numbers;
    std::span<AnyBlob> blobs;

    [[nodiscard]] CellsOf of_struct(const Slot& slot) const {
        return {numbers.subspan(slot.offset), blobs.subspan(slot.blob_offset)};
    }
};
using Cells = CellsOf<double, Blob>;
using ConstCells = CellsOf<const double, const Blob>;

/// One item of a list or map, decoded. Its storage serves item after item.
class ItemBuffer {
public:
    /// Starts with the initial values of the list's or map's items.
    explicit ItemBuffer(const Slot& collection);

    [[nodiscard]] Cells cells() { return {numbers_, blobs_}; }
    [[nodiscard]] ConstCells const_cells() const { return {numbers_, blobs_}; }

    /// False if the bytes are not an item of this list or map.
    [[nodiscard]] bool decode(std::string_view bytes);
    /// For bytes that a record holds, where a failure is a `misuse` of `Record::blobs`.
    ConstCells decoded(std::string_view bytes);
    [[nodiscard]] std::string encode() const;

private:
    std::vector<double> numbers_;
    std::vector<Blob> blobs_;
};

/// Looks a field up again, in case it was renamed after its hash was taken. Calls `misuse` if the kind lacks
/// it.
[[nodiscard]] const Slot& find_slowly(const Kind& kind, std::string_view name);
[[noreturn]] void refuse_type(const Kind& kind, const Slot& slot);
[[noreturn]] void refuse_integer(const Kind& kind, const Slot& slot, const std::string& value);

/// The place in `slot.values` of the name at `index`. Calls `misuse` if there is none.
[[nodiscard]] std::size_t enum_to_slot(const Slot& slot, std::span<const std::string_view> names,
                                       std::size_t index);
/// The place in `names` of the slot's value at `index`, or 0 if there is none.
[[nodiscard]] std::size_t enum_from_slot(const Slot& slot, std::span<const std::string_view> names,
                                         std::size_t index);

/// Where a map has a key, or else where the key belongs.
struct KeyPlace {
    std::size_t index = 0;
    bool is_found = false;
};
[[nodiscard]] KeyPlace find_key(const Slot& map, const Blob& items, std::string_view key);

/// Clamps, because a client can send a number that the game's type cannot hold, and casting that would be
/// undefined.
template <std::integral T>
T saturate(double number) {
    using Limits = std::numeric_limits<T>;
    constexpr double highest = std::min(static_cast<double>(Limits::max()), 0x1p62);
    return static_cast<T>(std::clamp(number, static_cast<double>(Limits::min()), highest));
}

template <class T>
concept WideInteger = std::integral<T> && sizeof(T) == sizeof(std::int64_t);

template <WideInteger T>
constexpr bool fits_in_double(T integer) {
    return std::cmp_less_equal(integer, limits::integer) && std::cmp_greater_equal(integer, -limits::integer);
}

template <class T>
using Components = std::array<double, sizeof(T) / sizeof(double)>;

/// How a blob stores a T.
template <class T>
using Stored = std::conditional_t<std::integral<T>, std::int64_t, std::string>;

/// Converts a number, or a container element by element.
template <class To, class From>
To convert(const From& from) {
    if constexpr (std::is_scalar_v<From> || std::same_as<To, From>) {
        return static_cast<To>(from);
    } else {
        To to;
        to.reserve(from.size());
        for (const typename From::value_type& item : from)
            to.push_back(convert<typename To::value_type>(item));
        return to;
    }
}

/// A std::vector can be read from a plain list, and from a list that another language has declared as a
/// `Type::list` of the same items.
template <class T>
bool holds(const Slot& slot) {
    return (slot.type == Field<T>::type && slot.list == Field<T>::list) ||
           (is_list<T> && slot.type == Type::list);
}

template <class T>
const Slot& slot_of(const Kind& kind, const Field<T>& field) {
    const Slot* slot = kind.find(field.name, field.hash);
    if (slot == nullptr) slot = &find_slowly(kind, field.name);
    if (!holds<T>(*slot)) refuse_type(kind, *slot);
    return *slot;
}

template <class T>
inline constexpr Field<T> item_field{"item"};
inline constexpr Field<std::string> key_field{"key"};

/// Each type has `read(cells, slot)`, and either `write(cells, slot, value)` or, for a blob,
/// `to_blob(slot, value)`. This is the form for Vec2, Vec3, Angle, Quaternion and double.
template <class T>
struct Coding {
    static T read(ConstCells cells, const Slot& slot) {
        Components<T> components{};
        std::copy_n(&cells.numbers[slot.offset], components.size(), components.begin());
        return std::bit_cast<T>(components);
    }
    static void write(Cells cells, const Slot& slot, const T& value) {
        std::ranges::copy(std::bit_cast<Components<T>>(value), &cells.numbers[slot.offset]);
    }
};

template <class T>
concept BlobValue = requires(const Slot& slot, const T& value) { Coding<T>::to_blob(slot, value); };

template <class T>
void write(Cells cells, const Slot& slot, const T& value) {
    if constexpr (BlobValue<T>) {
        cells.blobs[slot.offset] = Coding<T>::to_blob(slot, value);
    } else {
        Coding<T>::write(cells, slot, value);
    }
}

template <>
struct Coding<float> {
    static float read(ConstCells cells, const Slot& slot) {
        constexpr double largest = std::numeric_limits<float>::max();
        return static_cast<float>(std::clamp(cells.numbers[slot.offset], -largest, largest));
    }
    static void write(Cells cells, const Slot& slot, float value) { cells.numbers[slot.offset] = value; }
};

template <std::integral T>
struct Coding<T> {
    static T read(ConstCells cells, const Slot& slot) {
        if constexpr (std::same_as<T, bool>) return cells.numbers[slot.offset] != 0;
        return saturate<T>(cells.numbers[slot.offset]);
    }
    static void write(Cells cells, const Slot& slot, T value) {
        if constexpr (WideInteger<T>) {
            if (!fits_in_double(value)) refuse_integer({}, slot, std::to_string(value));
        }
        cells.numbers[slot.offset] = static_cast<double>(value);
    }
};

template <>
struct Coding<Int64> {
    static Int64 read(ConstCells cells, const Slot& slot) {
        const std::int64_t high = saturate<std::int32_t>(cells.numbers[slot.offset]);
        return (high << 32) | saturate<std::uint32_t>(cells.numbers[slot.offset + 1]);
    }
    static void write(Cells cells, const Slot& slot, Int64 integer) {
        cells.numbers[slot.offset] = static_cast<std::int32_t>(integer.value >> 32);
        cells.numbers[slot.offset + 1] = static_cast<std::uint32_t>(integer.value);
    }
};

/// Goes by the names, which a server's kind or a saved one may have in another order.
template <NamedEnum T>
struct Coding<T> {
    static constexpr auto names =
        std::apply([](auto... name) { return std::array{std::string_view{name}...}; }, names_of(T{}));

    static T read(ConstCells cells, const Slot& slot) {
        return static_cast<T>(
            enum_from_slot(slot, names, saturate<std::uint32_t>(cells.numbers[slot.offset])));
    }
    static void write(Cells cells, const Slot& slot, T value) {
        cells.numbers[slot.offset] =
            static_cast<double>(enum_to_slot(slot, names, static_cast<std::size_t>(value)));
    }
};

/// Goes by the names too. A member that the kind lacks is read as its default.
template <DeclaredStruct T>
struct Coding<T> {
    static T read(ConstCells cells, const Slot& slot) {
        T value{};
        const auto read_member = [&]<class Struct, class Value>(const Member<Struct, Value>& member) {
            const Slot* field = slot.inner->find(member.field.name, member.field.hash);
            if (field == nullptr) return;
            if (!holds<Value>(*field)) refuse_type(*slot.inner, *field);
            value.*member.pointer = Coding<Value>::read(cells.of_struct(slot), *field);
        };
        std::apply([&](const auto&... member) { (read_member(member), ...); }, T::members);
        return value;
    }

    static void write_members(Cells cells, const Kind& fields, const T& value) {
        const auto write_member = [&](const auto& member) {
            detail::write(cells, slot_of(fields, member.field), value.*member.pointer);
        };
        std::apply([&](const auto&... member) { (write_member(member), ...); }, T::members);
    }
    static void write(Cells cells, const Slot& slot, const T& value) {
        write_members(cells.of_struct(slot), *slot.inner, value);
    }
};

template <class T>
    requires std::same_as<T, std::string> || std::same_as<T, Bytes>
struct Coding<T> {
    static T read(ConstCells cells, const Slot& slot) {
        return convert<T>(std::get<std::string>(cells.blobs[slot.offset]));
    }
    static Blob to_blob(const Slot& /*slot*/, const T& value) { return convert<std::string>(value); }
};

/// Decodes and encodes the items of one list or map.
template <class T>
class ItemCoder {
public:
    explicit ItemCoder(const Slot& collection)
        : kind_(*collection.inner), slot_(slot_of(kind_, item_field<T>)), buffer_(collection) {}

    [[nodiscard]] T decode(std::string_view bytes) { return Coding<T>::read(buffer_.decoded(bytes), slot_); }
    /// Of the item that was decoded last.
    [[nodiscard]] std::string key() const {
        return Coding<std::string>::read(buffer_.const_cells(), slot_of(kind_, key_field));
    }

    [[nodiscard]] std::string encode(const T& item) {
        write(buffer_.cells(), slot_, item);
        return buffer_.encode();
    }
    [[nodiscard]] std::string encode(const std::string& key, const T& item) {
        write(buffer_.cells(), slot_of(kind_, key_field), key);
        return encode(item);
    }

private:
    const Kind& kind_;
    const Slot& slot_;
    ItemBuffer buffer_;
};

template <class List>
    requires is_list<List>
struct Coding<List> {
    using T = Item<List>;

    static List read(ConstCells cells, const Slot& slot) {
        const Blob& blob = cells.blobs[slot.offset];
        if constexpr (PlainItem<T>) {
            if (slot.list) return convert<List>(std::get<std::vector<Stored<T>>>(blob));
        }
        ItemCoder<T> coder{slot};
        List list;
        list.reserve(std::get<Strings>(blob).size());
        for (const std::string& bytes : std::get<Strings>(blob)) list.push_back(coder.decode(bytes));
        return list;
    }

    static T read_item(const Blob& blob, const Slot& slot, std::size_t index) {
        if constexpr (PlainItem<T>) {
            if (slot.list) return convert<T>(std::get<std::vector<Stored<T>>>(blob)[index]);
        }
        return ItemCoder<T>{slot}.decode(std::get<Strings>(blob)[index]);
    }

    static Blob to_blob(const Slot& slot, const List& list) {
        if constexpr (PlainItem<T>) {
            if (slot.list) return convert<std::vector<Stored<T>>>(list);
        }
        ItemCoder<T> coder{slot};
        Strings items;
        items.reserve(list.size());
        for (const T& item : list) items.push_back(coder.encode(item));
        return items;
    }
};

template <class Map>
    requires is_map<Map>
struct Coding<Map> {
    static Map read(ConstCells cells, const Slot& slot) {
        ItemCoder<Item<Map>> coder{slot};
        Map map;
        for (const std::string& bytes : std::get<Strings>(cells.blobs[slot.offset])) {
            Item<Map> item = coder.decode(bytes);
            map.emplace_hint(map.end(), coder.key(), std::move(item));
        }
        return map;
    }

    static Blob to_blob(const Slot& slot, const Map& map) {
        ItemCoder<Item<Map>> coder{slot};
        Strings items;
        items.reserve(map.size());
        for (const auto& [key, item] : map) items.push_back(coder.encode(key, item));
        return items;
    }
};

}  // namespace tickwire::detail
