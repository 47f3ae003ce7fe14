#pragma once

#include <tickwire/record.hpp>

#include <bit>
#include <cstring>

// Typed access to a smoothed property by its slot, which avoids looking up its name.

namespace tickwire {

template <class T>
[[nodiscard]] T load(const Record& record, const Kind::Slot& slot) {
    detail::Components<T> components{};
    std::memcpy(components.data(), &record.numbers()[slot.offset], sizeof components);
    return std::bit_cast<T>(components);
}

template <class T>
void store(Record& record, const Kind::Slot& slot, const T& value) {
    std::memcpy(&record.numbers()[slot.offset], &value, sizeof value);
}

}  // namespace tickwire
