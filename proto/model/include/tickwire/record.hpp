#pragma once

#include <tickwire/change_tracker.hpp>
#include <tickwire/field.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace tickwire {

/// A value whose size varies: a string or bytes, a list of integers or bools, or a list of strings or bytes.
using Blob = std::variant<std::string, std::vector<std::int64_t>, std::vector<std::string>>;

/// The values of one kind's properties. They start at zero, empty, or no rotation.
class Record {
public:
    Record() = default;
    explicit Record(Kind kind);

    [[nodiscard]] const Kind& kind() const { return kind_; }
    [[nodiscard]] bool is(const Kind& other) const { return kind_ == other; }

    /// Calls `misuse` if the kind lacks the field, or has it with another type. So does `set`.
    template <class T>
    [[nodiscard]] T get(const Field<T>& field) const;

    template <class T>
    void set(const Field<T>& field, const std::type_identity_t<T>& value);

    /// The raw storage, for code that works on any schema. `Kind::slots` gives each property's place in it.
    [[nodiscard]] std::span<double> numbers() {
        tracker_.expose();
        return numbers_;
    }
    [[nodiscard]] std::span<const double> numbers() const { return numbers_; }
    [[nodiscard]] std::span<Blob> blobs() {
        tracker_.expose();
        return blobs_;
    }
    [[nodiscard]] std::span<const Blob> blobs() const { return blobs_; }

    friend bool operator==(const Record&, const Record&) = default;

protected:
    void mark_changed() { tracker_.mark(); }

private:
    friend class ChangeLog;

    [[nodiscard]] std::size_t offset_of(std::string_view name, Type type, bool list) const;
    void set_blob(std::size_t offset, Blob blob);

    Kind kind_;
    std::vector<double> numbers_;
    std::vector<Blob> blobs_;
    detail::ChangeTracker tracker_;
};

/// Names the first value that cannot be sent or drawn: a number that is not finite or is beyond 1e100, or a
/// string or list that is too long.
[[nodiscard]] std::optional<Error> check(const Record& record);

namespace detail {

/// How a blob stores a T.
template <class T>
struct Stored : std::conditional<std::integral<T>, std::int64_t, std::string> {};
template <class T>
    requires is_list<T>
struct Stored<T> : std::type_identity<std::vector<typename Stored<typename T::value_type>::type>> {};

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

/// Clamps, because a client can send a number that the game's type cannot hold, and casting that would be
/// undefined.
template <std::integral T>
T saturate(double number) {
    using Limits = std::numeric_limits<T>;
    constexpr double highest = std::min(static_cast<double>(Limits::max()), 0x1p62);
    return static_cast<T>(std::clamp(number, static_cast<double>(Limits::min()), highest));
}

template <class T>
using Components = std::array<double, sizeof(T) / sizeof(double)>;

}  // namespace detail

template <class T>
T Record::get(const Field<T>& field) const {
    const std::size_t offset = offset_of(field.name, field.type, field.list);
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
        return detail::saturate<T>(numbers_[offset]);
    } else if constexpr (std::is_arithmetic_v<T>) {
        return static_cast<T>(numbers_[offset]);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        detail::Components<T> components{};
        std::copy_n(&numbers_[offset], components.size(), components.begin());
        return std::bit_cast<T>(components);
    } else {
        return detail::convert<T>(std::get<typename detail::Stored<T>::type>(blobs_[offset]));
    }
}

template <class T>
void Record::set(const Field<T>& field, const std::type_identity_t<T>& value) {
    const std::size_t offset = offset_of(field.name, field.type, field.list);
    tracker_.mark();
    if constexpr (std::is_arithmetic_v<T>) {
        numbers_[offset] = static_cast<double>(value);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        std::ranges::copy(std::bit_cast<detail::Components<T>>(value), &numbers_[offset]);
    } else {
        set_blob(offset, detail::convert<typename detail::Stored<T>::type>(value));
    }
}

}  // namespace tickwire
