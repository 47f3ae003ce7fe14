#include <tickwire/record.hpp>

#include "proto/model/detail.hpp"

#include <tickwire/limits.hpp>

#include <cmath>

namespace tickwire {
namespace {

bool fits(std::int64_t integer) {
    return integer >= -limits::integer && integer <= limits::integer;
}

bool fits(const std::string& text) {
    return text.size() <= limits::string_bytes;
}

template <class Item>
bool fits(const std::vector<Item>& list) {
    return list.size() <= limits::list_items &&
           std::ranges::all_of(list, [](const Item& item) { return fits(item); });
}

/// Null if there is nothing wrong.
const char* mistake_in(const Record& record, const Kind::Slot& slot) {
    if (!slot.is_blob()) {
        const auto numbers = record.numbers().subspan(slot.offset, slot.width());
        const auto unfit =
            std::ranges::find_if_not(numbers, [](double n) { return std::abs(n) <= largest_number; });
        if (unfit == numbers.end()) return nullptr;
        return std::isfinite(*unfit) ? "is beyond 1e100" : "is not finite";
    }
    const Blob& blob = record.blobs()[slot.offset];
    if (blob.index() != empty_blob(slot).index()) return "has the wrong type";
    return is_within_limits(blob) ? nullptr : "is too large";
}

std::string describe(const Kind& kind, std::string_view property) {
    return "property '" + std::string{property} + "'" +
           (kind.name().empty() ? "" : " of '" + kind.name() + "'");
}

}  // namespace

Blob empty_blob(const Property& property) {
    if (!property.list) return std::string{};
    if (property.type == Type::integer || property.type == Type::boolean) return std::vector<std::int64_t>{};
    return std::vector<std::string>{};
}

bool is_within_limits(const Blob& blob) {
    return std::visit([](const auto& value) { return fits(value); }, blob);
}

std::size_t least_bytes(const Blob& blob) {
    const auto* texts = std::get_if<std::vector<std::string>>(&blob);
    std::size_t bytes = std::visit([](const auto& value) { return value.size(); }, blob);
    for (std::size_t i = 0; texts != nullptr && i < texts->size(); ++i) bytes += (*texts)[i].size();
    return bytes;
}

Record::Record(Kind kind) : kind_(std::move(kind)), numbers_(kind_.number_count()) {
    blobs_.reserve(kind_.blob_count());
    for (const Kind::Slot& slot : kind_.slots()) {
        if (slot.is_blob()) {
            blobs_.push_back(empty_blob(slot));
        } else if (slot.type == Type::quaternion) {
            numbers_[slot.offset + 3] = 1;
        }
    }
}

std::size_t Record::offset_of(std::string_view name, Type type, bool list) const {
    const Kind::Slot* slot = kind_.find(name);
    if (slot == nullptr) misuse("there is no " + describe(kind_, name));
    if (slot->type != type || slot->list != list) misuse(describe(kind_, name) + " has another type");
    return slot->offset;
}

void Record::set_blob(std::size_t offset, Blob blob) {
    if (tracker_.is_attached() && !tracker_.resize(least_bytes(blobs_[offset]), least_bytes(blob))) {
        misuse("a value of " + std::to_string(least_bytes(blob)) +
               " bytes would take the room's state past " + std::to_string(limits::state_bytes) + " bytes");
    }
    blobs_[offset] = std::move(blob);
}

std::optional<Error> check(const Record& record) {
    for (const Kind::Slot& slot : record.kind().slots()) {
        if (const char* mistake = mistake_in(record, slot)) {
            return Error{describe(record.kind(), slot.name) + " " + mistake};
        }
    }
    return std::nullopt;
}

}  // namespace tickwire
