#include <tickwire/record.hpp>

#include "proto/model/detail.hpp"
#include "proto/model/values/value_check.hpp"

#include <cmath>

namespace tickwire {
namespace {

std::size_t least_bytes_of_items(const Blob& blob, std::size_t index, std::size_t count) {
    std::size_t bytes = count;
    if (const auto* texts = std::get_if<detail::Strings>(&blob)) {
        for (const std::string& text : std::span{*texts}.subspan(index, count)) bytes += text.size();
    }
    return bytes;
}

template <class List>
void splice_items(Blob& blob, std::size_t index, std::size_t removed, List& added) {
    auto& items = std::get<List>(blob);
    const auto place = items.begin() + static_cast<std::ptrdiff_t>(index);
    if (added.size() == removed) {
        std::ranges::move(added, place);
    } else {
        items.insert(items.erase(place, place + static_cast<std::ptrdiff_t>(removed)),
                     std::move_iterator{added.begin()}, std::move_iterator{added.end()});
    }
}

}  // namespace

Blob empty_blob(const Property& property) {
    if (!property.list && !property.has_items()) return std::string{};
    if (property.type == Type::integer || property.type == Type::boolean) return std::vector<std::int64_t>{};
    return detail::Strings{};
}

std::size_t length_of(const Blob& blob) {
    return std::visit([](const auto& value) { return value.size(); }, blob);
}

std::size_t least_bytes(const Blob& blob) {
    return least_bytes_of_items(blob, 0, length_of(blob));
}

void initialize(const Kind& kind, std::vector<double>& numbers, std::vector<Blob>& blobs) {
    numbers.resize(kind.number_count());
    blobs.reserve(kind.blob_count());
    for (const Kind::Slot& slot : kind.slots()) {
        if (slot.is_blob()) {
            blobs.push_back(empty_blob(slot));
        } else if (slot.type == Type::quaternion) {
            numbers[slot.offset + 3] = 1;
        }
    }
}

Record::Record(Kind kind) : kind_(std::move(kind)) {
    initialize(kind_, numbers_, blobs_);
}

const detail::ExactInteger* Record::exact_at(std::size_t offset) const {
    const auto found = std::ranges::find(exact_, offset, &detail::ExactInteger::offset);
    return found != exact_.end() && found->rounded == numbers_[offset] ? &*found : nullptr;
}

void Record::set_integer(const Kind::Slot& slot, std::uint64_t bits, double rounded) {
    if (tracker_.is_attached() && is_unsendable(slot, rounded)) {
        detail::refuse_integer(
            kind_, slot,
            rounded < 0 ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits));
    }
    tracker_.mark();
    numbers_[slot.offset] = rounded;
    auto place = std::ranges::lower_bound(exact_, slot.offset, {}, &detail::ExactInteger::offset);
    if (place != exact_.end() && place->offset == slot.offset) place = exact_.erase(place);
    if (std::abs(rounded) > static_cast<double>(limits::integer))
        exact_.insert(place, {slot.offset, bits, rounded});
}

void Record::set_blob(const Kind::Slot& slot, Blob blob) {
    if (tracker_.is_attached()) {
        if (const auto flaw = find_flaw(slot, blob)) misuse(flaw->in(kind_).message);
        resize(slot, least_bytes(blobs_[slot.offset]), least_bytes(blob));
    }
    blobs_[slot.offset] = std::move(blob);
}

void Record::set_struct(const Kind::Slot& slot, Record fields) {
    const auto blobs = std::span{blobs_}.subspan(slot.blob_offset, fields.blobs_.size());
    if (tracker_.is_attached()) {
        if (const auto flaw = find_flaw(fields.kind_, {fields.numbers_, fields.blobs_}))
            misuse(Flaw{slot.name + "." + flaw->path, flaw->cause}.in(kind_).message);
        std::size_t old_bytes = 0;
        std::size_t new_bytes = 0;
        for (const Blob& blob : blobs) old_bytes += least_bytes(blob);
        for (const Blob& blob : fields.blobs_) new_bytes += least_bytes(blob);
        resize(slot, old_bytes, new_bytes);
    }
    std::ranges::copy(fields.numbers_, std::span{numbers_}.subspan(slot.offset).begin());
    std::ranges::move(fields.blobs_, blobs.begin());
}

std::size_t Record::size_of(const Kind::Slot& slot) const {
    return length_of(blobs_[slot.offset]);
}

void Record::require_items(const Kind::Slot& slot, std::size_t index, std::size_t count) const {
    const std::size_t size = size_of(slot);
    if (index <= size && count <= size - index) return;
    misuse(describe(kind_, slot.name) + " has " + std::to_string(size) + " items, and none at index " +
           std::to_string(index));
}

void Record::splice(const Kind::Slot& slot, std::size_t index, std::size_t removed, Blob added) {
    require_items(slot, index, removed);
    Blob& blob = blobs_[slot.offset];
    if (tracker_.is_attached()) {
        const std::size_t size = size_of(slot) - removed + length_of(added);
        const auto flaw = size > max_items(slot) ? too_large(slot.name, size, "items", max_items(slot))
                                                 : find_flaw(slot, added, index);
        if (flaw) misuse(flaw->in(kind_).message);
        resize(slot, least_bytes_of_items(blob, index, removed), least_bytes(added));
    }
    if (auto* integers = std::get_if<std::vector<std::int64_t>>(&added)) {
        splice_items(blob, index, removed, *integers);
    } else {
        splice_items(blob, index, removed, std::get<detail::Strings>(added));
    }
}

void Record::resize(const Kind::Slot& slot, std::size_t old_bytes, std::size_t new_bytes) {
    if (!tracker_.resize(old_bytes, new_bytes)) {
        misuse(describe(kind_, slot.name) + ": a value of " + std::to_string(new_bytes) +
               " bytes would take the room's state past " + std::to_string(limits::state_bytes) + " bytes");
    }
    tracker_.mark();
}

}  // namespace tickwire
