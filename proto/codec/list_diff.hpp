#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace tickwire {

/// Keep so many items of a list, and then replace `removed` items by `added` others.
struct ListEdit {
    std::size_t kept = 0;
    std::size_t removed = 0;
    std::size_t added = 0;

    [[nodiscard]] bool is_none() const { return removed == 0 && added == 0; }
};

/// The first edit on the way from one list to the other. The search is greedy, so that its time is linear.
/// It finds changed items, one insertion or removal of any length, and any number of short ones, as in a
/// queue or a sorted map.
template <class Item>
[[nodiscard]] ListEdit next_edit(std::span<const Item> before, std::span<const Item> after) {
    /// How far it looks for the lists to agree again, and how long an agreement settles the matter.
    constexpr std::size_t reach = 16;
    const auto common_length = [](std::span<const Item> a, std::span<const Item> b) {
        return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    };
    const std::size_t kept = common_length(before, after);
    before = before.subspan(kept);
    after = after.subspan(kept);
    if (before.empty() || after.empty()) return {kept, before.size(), after.size()};

    ListEdit best{kept, 1, 1};
    std::size_t best_agreement = 0;
    const auto consider = [&](std::size_t removed, std::size_t added) {
        if (best_agreement == reach || removed > before.size() || added > after.size()) return;
        const auto ahead = before.subspan(removed, std::min(reach, before.size() - removed));
        const std::size_t agreement = common_length(ahead, after.subspan(added));
        if (agreement <= best_agreement) return;
        best = {kept, removed, added};
        best_agreement = agreement;
    };
    consider(1, 1);
    if (before.size() > after.size()) consider(before.size() - after.size(), 0);
    if (before.size() < after.size()) consider(0, after.size() - before.size());
    for (std::size_t shift = 1; shift <= reach; ++shift) {
        consider(shift, 0);
        consider(0, shift);
    }
    return best;
}

}  // namespace tickwire
