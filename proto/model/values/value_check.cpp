#include "proto/model/values/value_check.hpp"

#include "proto/model/detail.hpp"

#include <cmath>

namespace tickwire {
namespace {

constexpr auto largest_integer = static_cast<double>(limits::integer);

bool is_whole_within(double number, double lowest, double highest) {
    return number >= lowest && number <= highest && number == std::floor(number);
}

/// Null if there is nothing wrong.
const char* flaw_in_numbers(const Kind::Slot& slot, const double* numbers) {
    for (std::size_t i = 0, width = slot.width(); i < width; ++i) {
        if (!(std::abs(numbers[i]) <= largest_number))
            return std::isfinite(numbers[i]) ? "is beyond 1e100" : "is not finite";
    }
    if (slot.type == Type::enumeration &&
        !is_whole_within(numbers[0], 0, static_cast<double>(slot.values.size()) - 1))
        return "is none of the enum's values";
    if (slot.type == Type::int64 &&
        !(is_whole_within(numbers[0], -0x1p31, 0x1p31 - 1) && is_whole_within(numbers[1], 0, 0x1p32 - 1)))
        return "is not a signed high half and an unsigned low half of 32 bits";
    return nullptr;
}

std::string path_of_item(const Kind::Slot& slot, std::size_t index) {
    return slot.name + "[" + std::to_string(index) + "]";
}

std::optional<Flaw> flaw_in_plain_items(const Kind::Slot& slot, const Blob& blob, std::size_t index) {
    if (const auto* integers = std::get_if<std::vector<std::int64_t>>(&blob)) {
        for (const std::int64_t integer : *integers) {
            if (!detail::fits_in_double(integer))
                return Flaw{path_of_item(slot, index), std::string{"is too large: it is "} + beyond_integers};
            ++index;
        }
        return std::nullopt;
    }
    for (const std::string& text : std::get<detail::Strings>(blob)) {
        if (text.size() > max_bytes(slot))
            return too_large(path_of_item(slot, index), text.size(), "bytes", max_bytes(slot));
        ++index;
    }
    return std::nullopt;
}

std::optional<Flaw> flaw_in_items(const Kind::Slot& slot, const detail::Strings& items,
                                  std::size_t first_index) {
    if (items.empty()) return std::nullopt;
    detail::ItemBuffer buffer{slot};
    const detail::ConstCells cells = buffer.const_cells();
    const std::string* key = slot.type == Type::map && !cells.blobs.empty()
                                 ? std::get_if<std::string>(cells.blobs.data())
                                 : nullptr;
    std::string previous_key;
    for (std::size_t i = 0; i < items.size(); ++i) {
        const auto path = [&] {
            const bool shows_key = key != nullptr && is_valid_name(*key);
            return shows_key ? slot.name + "[" + *key + "]" : path_of_item(slot, first_index + i);
        };
        if (!buffer.decode(items[i])) return Flaw{path_of_item(slot, first_index + i), "is malformed"};
        if (auto flaw = find_flaw(*slot.inner, cells)) {
            const std::string_view item = detail::item_field<bool>.name;
            flaw->path =
                path() + (flaw->path.starts_with(item) ? flaw->path.substr(item.size()) : "." + flaw->path);
            return flaw;
        }
        if (key == nullptr) continue;
        if (i > 0 && *key <= previous_key)
            return Flaw{path(), "is not in ascending order of the keys' bytes"};
        previous_key = *key;
    }
    return std::nullopt;
}

}  // namespace

std::string describe(const Kind& kind, std::string_view property) {
    return "property '" + std::string{property} + "'" +
           (kind.name().empty() ? "" : " of '" + kind.name() + "'");
}

Flaw too_large(std::string path, std::size_t size, const char* unit, std::size_t limit) {
    return {std::move(path), "is too large: it has " + std::to_string(size) + " " + unit +
                                 ", and the limit is " + std::to_string(limit)};
}

bool is_unsendable(const Property& property, double integer) {
    if (integer > largest_integer) return property.max > largest_integer && property.min <= largest_integer;
    return integer < -largest_integer && property.min < -largest_integer && property.max >= -largest_integer;
}

std::optional<Flaw> find_flaw(const Kind::Slot& slot, const Blob& blob, std::size_t first_index) {
    if (blob.index() != empty_blob(slot).index()) return Flaw{slot.name, "has the wrong type"};
    const std::size_t size = length_of(blob);
    if (!slot.list && !slot.has_items()) {
        if (size > max_bytes(slot)) return too_large(slot.name, size, "bytes", max_bytes(slot));
        return std::nullopt;
    }
    if (size > max_items(slot)) return too_large(slot.name, size, "items", max_items(slot));
    return slot.has_items() ? flaw_in_items(slot, std::get<detail::Strings>(blob), first_index)
                            : flaw_in_plain_items(slot, blob, first_index);
}

std::optional<Flaw> find_flaw(const Kind& kind, detail::ConstCells cells) {
    for (const Kind::Slot& slot : kind.slots()) {
        if (slot.is_blob()) {
            if (auto flaw = find_flaw(slot, cells.blobs[slot.offset])) return flaw;
        } else if (const char* cause = flaw_in_numbers(slot, &cells.numbers[slot.offset])) {
            return Flaw{slot.name, cause};
        } else if (slot.type == Type::integer && is_unsendable(slot, cells.numbers[slot.offset])) {
            return Flaw{slot.name, std::string{"is "} + beyond_integers};
        }
    }
    return std::nullopt;
}

std::optional<Error> check(const Record& record) {
    const auto flaw = find_flaw(record.kind(), {record.numbers(), record.blobs()});
    return flaw ? std::optional{flaw->in(record.kind())} : std::nullopt;
}

}  // namespace tickwire
