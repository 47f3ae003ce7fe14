#pragma once

#include <tickwire/change_tracker.hpp>
#include <tickwire/field.hpp>
#include <tickwire/value_coding.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace tickwire {

namespace detail {

/// An integer that a record's double may have rounded.
struct ExactInteger {
    /// Among the record's numbers.
    std::size_t offset = 0;
    /// Of an int64_t if `rounded` is negative, and otherwise of a uint64_t.
    std::uint64_t bits = 0;
    /// If the number differs from this, it has been overwritten through `Record::numbers`.
    double rounded = 0;

    friend bool operator==(const ExactInteger&, const ExactInteger&) = default;
};

template <class T>
concept List = is_list<T>;
template <class T>
concept Map = is_map<T>;

}  // namespace detail

/// The values of one kind's properties. They start at zero, empty, or no rotation.
class Record {
public:
    Record() = default;
    explicit Record(Kind kind);

    [[nodiscard]] const Kind& kind() const { return kind_; }
    [[nodiscard]] bool is(const Kind& other) const { return kind_ == other; }

    /// Calls `misuse` if the kind lacks the field, or has it with another type. So do all that follow.
    template <class T>
    [[nodiscard]] T get(const Field<T>& field) const;

    /// In a World, a value that is too large to be sent is a `misuse`, and the old value stays.
    template <class T>
    void set(const Field<T>& field, const std::type_identity_t<T>& value);

    // One item of a list or map, without converting the others. An index past the end is a `misuse`.

    template <class T>
        requires detail::List<T> || detail::Map<T>
    [[nodiscard]] std::size_t size(const Field<T>& field) const {
        return size_of(detail::slot_of(kind_, field));
    }

    template <detail::List T>
    [[nodiscard]] detail::Item<T> get(const Field<T>& list, std::size_t index) const {
        const Kind::Slot& slot = detail::slot_of(kind_, list);
        require_items(slot, index, 1);
        return detail::Coding<T>::read_item(blobs_[slot.offset], slot, index);
    }

    template <detail::List T>
    void set(const Field<T>& list, std::size_t index, const detail::Item<T>& item) {
        const Kind::Slot& slot = detail::slot_of(kind_, list);
        splice(slot, index, 1, detail::Coding<T>::to_blob(slot, T(1, item)));
    }

    template <detail::List T>
    void append(const Field<T>& list, const detail::Item<T>& item) {
        const Kind::Slot& slot = detail::slot_of(kind_, list);
        splice(slot, size_of(slot), 0, detail::Coding<T>::to_blob(slot, T(1, item)));
    }

    template <detail::List T>
    void erase(const Field<T>& list, std::size_t index) {
        const Kind::Slot& slot = detail::slot_of(kind_, list);
        splice(slot, index, 1, detail::Coding<T>::to_blob(slot, {}));
    }

    template <detail::Map T>
    [[nodiscard]] std::optional<detail::Item<T>> get(const Field<T>& map, std::string_view key) const {
        const Kind::Slot& slot = detail::slot_of(kind_, map);
        const auto [index, is_found] = detail::find_key(slot, blobs_[slot.offset], key);
        if (!is_found) return std::nullopt;
        return detail::ItemCoder<detail::Item<T>>{slot}.decode(
            std::get<detail::Strings>(blobs_[slot.offset])[index]);
    }

    /// Adds the key if the map lacks it.
    template <detail::Map T>
    void set(const Field<T>& map, std::string_view key, const detail::Item<T>& item) {
        const Kind::Slot& slot = detail::slot_of(kind_, map);
        const auto [index, is_found] = detail::find_key(slot, blobs_[slot.offset], key);
        splice(slot, index, is_found ? 1 : 0,
               detail::Strings{detail::ItemCoder<detail::Item<T>>{slot}.encode(std::string{key}, item)});
    }

    /// Returns whether the map had the key.
    template <detail::Map T>
    bool erase(const Field<T>& map, std::string_view key) {
        const Kind::Slot& slot = detail::slot_of(kind_, map);
        const auto [index, is_found] = detail::find_key(slot, blobs_[slot.offset], key);
        if (is_found) splice(slot, index, 1, detail::Strings{});
        return is_found;
    }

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
    friend struct ExactIntegers;

    /// Null unless the integer at this offset is beyond 2^53 - 1.
    [[nodiscard]] const detail::ExactInteger* exact_at(std::size_t offset) const;
    void set_integer(const Kind::Slot& slot, std::uint64_t bits, double rounded);
    void set_blob(const Kind::Slot& slot, Blob blob);
    void set_struct(const Kind::Slot& slot, Record fields);

    [[nodiscard]] std::size_t size_of(const Kind::Slot& slot) const;
    void require_items(const Kind::Slot& slot, std::size_t index, std::size_t count) const;
    /// Replaces `removed` items, from `index` on, with those in `added`.
    void splice(const Kind::Slot& slot, std::size_t index, std::size_t removed, Blob added);
    /// Marks the record, unless the new size would take the room past its limit.
    void resize(const Kind::Slot& slot, std::size_t old_bytes, std::size_t new_bytes);

    Kind kind_;
    std::vector<double> numbers_;
    std::vector<Blob> blobs_;
    /// In ascending order of offset, and nearly always empty.
    std::vector<detail::ExactInteger> exact_;
    detail::ChangeTracker tracker_;
};

/// Names the first value that cannot be sent or drawn: a number that is not finite or is beyond 1e100, an
/// integer beyond 2^53 - 1, a string, list or map that is too long, or an item that is malformed.
[[nodiscard]] std::optional<Error> check(const Record& record);

template <class T>
T Record::get(const Field<T>& field) const {
    const Kind::Slot& slot = detail::slot_of(kind_, field);
    if constexpr (detail::WideInteger<T>) {
        if (const detail::ExactInteger* exact = exact_.empty() ? nullptr : exact_at(slot.offset)) {
            const auto integer = static_cast<T>(exact->bits);
            if (std::cmp_less(integer, 0) == (exact->rounded < 0)) return integer;
        }
    }
    return detail::Coding<T>::read({numbers_, blobs_}, slot);
}

template <class T>
void Record::set(const Field<T>& field, const std::type_identity_t<T>& value) {
    const Kind::Slot& slot = detail::slot_of(kind_, field);
    if constexpr (detail::WideInteger<T>) {
        set_integer(slot, static_cast<std::uint64_t>(value), static_cast<double>(value));
    } else if constexpr (detail::BlobValue<T>) {
        set_blob(slot, detail::Coding<T>::to_blob(slot, value));
    } else if constexpr (detail::DeclaredStruct<T>) {
        Record fields{*slot.inner};
        detail::Coding<T>::write_members({fields.numbers_, fields.blobs_}, *slot.inner, value);
        set_struct(slot, std::move(fields));
    } else {
        detail::Coding<T>::write({numbers_, blobs_}, slot, value);
        tracker_.mark();
    }
}

}  // namespace tickwire
