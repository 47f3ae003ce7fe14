#pragma once

#include <tickwire/record.hpp>
#include <tickwire/time.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

/// Everything crosses between C++ and TypeScript (src/wasm/tape.ts) as a tape of doubles:
///
///     number, bool, enum    one cell; on the way in, NaN leaves the default in place
///     time, duration        one cell, in milliseconds
///     string                its length, then its bytes, padded to whole cells
///     vector, optional      the number of items, then the items
///     variant               the index of the alternative, then its value
///     record                its numbers, then its blobs, without their counts
///     blob                  a variant, but each item of a list or map is a record and not its encoding
///     struct                the members that `fields` lists
///
/// Both ends are built together, so a tape's shape is trusted. Its values may come from the network.
namespace tickwire::web {

/// A tuple of pointers to the members of T that cross, in order.
template <class T>
inline constexpr auto fields = nullptr;
template <class T>
    requires std::is_empty_v<T>
inline constexpr auto fields<T> = std::tuple{};

template <class T>
concept Struct = !std::is_null_pointer_v<decltype(fields<T>)>;

template <>
inline constexpr auto fields<Property> =
    std::tuple{&Property::name,    &Property::type,       &Property::precision,  &Property::list,
               &Property::min,     &Property::max,        &Property::owner_only, &Property::visible_to,
               &Property::stepped, &Property::max_length, &Property::fields,     &Property::values};

/// What TypeScript hands in.
class InputTape {
public:
    /// Makes room for a new tape, which the caller fills.
    double* reserve(std::size_t cells);

    template <class T>
    [[nodiscard]] T read() {
        T value{};
        read(value);
        return value;
    }

    void read(double& number);
    void read(Duration& duration);
    void read(std::string& bytes);
    void read(Kind& kind);
    void read(Record& record);
    /// One of the kind's declared properties: its numbers, then its blobs.
    void read_property(std::size_t index, Record& record);

    /// Saturates, so that a number which is too large stays too large for the checks that follow.
    template <std::integral T>
    void read(T& integer) {
        auto number = static_cast<double>(integer);
        read(number);
        integer = detail::saturate<T>(number);
    }

    template <class T>
        requires std::is_enum_v<T>
    void read(T& choice) {
        auto number = static_cast<std::underlying_type_t<T>>(choice);
        read(number);
        choice = static_cast<T>(number);
    }

    template <class T>
    void read(std::vector<T>& items) {
        items.resize(read<std::size_t>());
        for (T& item : items) read(item);
    }

    template <class T>
    void read(std::optional<T>& item) {
        item = read<bool>() ? std::optional{read<T>()} : std::nullopt;
    }

    template <class... Ts>
    void read(std::variant<Ts...>& variant) {
        auto index = read<int>();
        ((index-- == 0 ? read(variant.template emplace<Ts>()) : void()), ...);
    }

    template <Struct T>
    void read(T& value) {
        std::apply([&](auto... member) { (read(value.*member), ...); }, fields<T>);
    }

private:
    void read(const Kind& kind, detail::Cells cells);
    void read(const Kind::Slot& slot, Blob& blob);

    std::vector<double> cells_;
    std::size_t position_ = 0;
};

/// What is handed back. It keeps its memory from call to call.
class OutputTape {
public:
    void clear() { size_ = 0; }
    [[nodiscard]] const double* data() const { return cells_.data(); }

    /// Without their count.
    void append(std::span<const double> numbers) {
        double* cell = extend(numbers.size());
        for (const double number : numbers) *cell++ = number;
    }

    void write(Duration duration);
    void write(TimePoint time) { write(time.time_since_epoch()); }
    void write(const std::string& bytes);
    void write(const Kind& kind);
    void write(const Record& record);
    void write(const Kind::Slot& slot, const Blob& blob);

    template <class T>
        requires std::is_arithmetic_v<T> || std::is_enum_v<T>
    void write(T number) {
        *extend(1) = static_cast<double>(number);
    }

    template <class T>
    void write(const std::vector<T>& items) {
        write(items.size());
        for (const T& item : items) write(item);
    }

    template <class T>
    void write(const std::optional<T>& item) {
        write(item.has_value());
        if (item) write(*item);
    }

    template <class... Ts>
    void write(const std::variant<Ts...>& variant) {
        write(variant.index());
        std::visit([this](const auto& value) { this->write(value); }, variant);
    }

    template <Struct T>
    void write(const T& value) {
        std::apply([&](auto... member) { (write(value.*member), ...); }, fields<T>);
    }

    /// Cells for the caller to fill before anything else is written.
    [[nodiscard]] double* extend(std::size_t count);

private:
    void write(const Kind& kind, detail::ConstCells cells);

    std::vector<double> cells_;
    std::size_t size_ = 0;
};

[[nodiscard]] Duration from_milliseconds(double milliseconds);

}  // namespace tickwire::web
