#pragma once

#include <tickwire/record.hpp>

#include <optional>
#include <string>
#include <string_view>

// The parts of `check(const Record&)`.

namespace tickwire {

inline constexpr const char* beyond_integers =
    "beyond the 2^53 - 1 that an integer can send: declare it as Int64 (\"int64\" in a schema)";

/// Such as "property 'bag[3].name' of 'player'".
[[nodiscard]] std::string describe(const Kind& kind, std::string_view property);

/// What is wrong with a value, and where in its property.
struct Flaw {
    /// Such as "bag[3].name".
    std::string path;
    /// Such as "is not finite".
    std::string cause;

    [[nodiscard]] Error in(const Kind& kind) const { return {describe(kind, path) + " " + cause}; }
};

[[nodiscard]] Flaw too_large(std::string path, std::size_t size, const char* unit, std::size_t limit);

/// Whether an integer is beyond 2^53 - 1, with no `min` or `max` to bring it back.
[[nodiscard]] bool is_unsendable(const Property& property, double integer);

[[nodiscard]] std::optional<Flaw> find_flaw(const Kind& kind, detail::ConstCells cells);

/// `first_index` numbers the blob's items, if they are only a part of their list.
[[nodiscard]] std::optional<Flaw> find_flaw(const Kind::Slot& slot, const Blob& blob,
                                            std::size_t first_index = 0);

}  // namespace tickwire
