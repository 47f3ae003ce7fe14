#pragma once

#include <tickwire/record.hpp>

#include <cstddef>
#include <optional>
#include <span>

// What schemas and records offer to the rest of the library, but not to games.

namespace tickwire {

/// The largest magnitude of any value, so that the squares and products in smoothing stay finite.
inline constexpr double largest_number = 1e100;

/// What to tell someone whose name fails `is_valid_name`.
inline constexpr const char* name_rule = "a name is 1 to 64 of A-Z, a-z, 0-9, _ and -";

[[nodiscard]] std::optional<std::size_t> index_of(const Kind& kind, std::span<const Kind> kinds);

/// The empty value of a string, bytes, list or map property.
[[nodiscard]] Blob empty_blob(const Property& property);

/// The most items in a list or map.
[[nodiscard]] std::size_t max_items(const Kind::Slot& slot);

/// The most bytes in a string, or in one item of a list or map.
[[nodiscard]] std::size_t max_bytes(const Kind::Slot& slot);

/// The least that a blob takes on the wire.
[[nodiscard]] std::size_t least_bytes(const Blob& blob);

/// The bytes in a string, or the items in a list or map.
[[nodiscard]] std::size_t length_of(const Blob& blob);

/// Fills empty vectors with a kind's initial values.
void initialize(const Kind& kind, std::vector<double>& numbers, std::vector<Blob>& blobs);

/// Lets a checkpoint keep the integers that a record's doubles have rounded.
struct ExactIntegers {
    /// Null unless the integer at this offset is beyond 2^53 - 1.
    [[nodiscard]] static const detail::ExactInteger* at(const Record& record, std::size_t offset) {
        return record.exact_.empty() ? nullptr : record.exact_at(offset);
    }
};

}  // namespace tickwire
