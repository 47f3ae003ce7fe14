#include <tickwire/value_coding.hpp>

#include "proto/model/detail.hpp"
#include "proto/model/values/item.hpp"
#include "proto/model/values/value_check.hpp"

namespace tickwire::detail {

ItemBuffer::ItemBuffer(const Slot& collection) {
    initialize(*collection.inner, numbers_, blobs_);
}

bool ItemBuffer::decode(std::string_view bytes) {
    return decode_item<double>(bytes, numbers_, blobs_);
}

ConstCells ItemBuffer::decoded(std::string_view bytes) {
    if (!decode(bytes)) misuse("an item of a list or map is malformed");
    return const_cells();
}

std::string ItemBuffer::encode() const {
    return encode_item<double>(numbers_, blobs_);
}

const Slot& find_slowly(const Kind& kind, std::string_view name) {
    const Slot* slot = kind.find(name);
    if (slot == nullptr) misuse("there is no " + describe(kind, name));
    return *slot;
}

void refuse_type(const Kind& kind, const Slot& slot) {
    misuse(describe(kind, slot.name) + " has another type");
}

void refuse_integer(const Kind& kind, const Slot& slot, const std::string& value) {
    misuse(describe(kind, slot.name) + " is " + value + ", " + beyond_integers);
}

std::size_t enum_to_slot(const Slot& slot, std::span<const std::string_view> names, std::size_t index) {
    if (index >= names.size())
        misuse(describe({}, slot.name) + " is an enum with no name for " + std::to_string(index));
    if (index < slot.values.size() && slot.values[index] == names[index]) return index;
    const auto found = std::ranges::find(slot.values, names[index]);
    if (found == slot.values.end())
        misuse(describe({}, slot.name) + " has no value '" + std::string{names[index]} + "'");
    return static_cast<std::size_t>(found - slot.values.begin());
}

std::size_t enum_from_slot(const Slot& slot, std::span<const std::string_view> names, std::size_t index) {
    if (index >= slot.values.size()) return 0;
    if (index < names.size() && slot.values[index] == names[index]) return index;
    const auto found = std::ranges::find(names, slot.values[index]);
    return found == names.end() ? 0 : static_cast<std::size_t>(found - names.begin());
}

KeyPlace find_key(const Slot& map, const Blob& items, std::string_view key) {
    const Slot& key_slot = slot_of(*map.inner, key_field);
    ItemBuffer buffer{map};
    const auto key_of = [&](const std::string& bytes) -> std::string_view {
        return std::get<std::string>(buffer.decoded(bytes).blobs[key_slot.offset]);
    };
    const auto& all = std::get<Strings>(items);
    const auto place = std::ranges::lower_bound(all, key, {}, key_of);
    return {static_cast<std::size_t>(place - all.begin()), place != all.end() && key_of(*place) == key};
}

}  // namespace tickwire::detail
