#include "proto/model/values/owned.hpp"

#include "proto/model/detail.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire {

bool reveal(Entity& entity, const Owned& owned) {
    std::size_t count = 0;
    for (const Kind::Slot& slot : entity.kind().slots()) count += is_exact_for_owner(slot) ? slot.width() : 0;
    const auto is_drawable = [](double number) { return std::abs(number) <= largest_number; };
    if (owned.numbers.size() != count || !std::ranges::all_of(owned.numbers, is_drawable)) return false;

    auto number = owned.numbers.begin();
    for (const Kind::Slot& slot : entity.kind().slots()) {
        for (std::size_t i = 0; is_exact_for_owner(slot) && i < slot.width(); ++i)
            entity.numbers()[slot.offset + i] = *number++;
    }
    return true;
}

}  // namespace tickwire
