#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace tickwire {

/// Puts the items in ascending order of `key`. Equal items may change places.
///
/// Shell sort with Knuth's gaps, for code that goes to browsers: std::sort takes 4 KB of WebAssembly for each
/// type of item.
template <class Item, class Key = std::identity>
void shell_sort(std::vector<Item>& items, Key key = {}) {
    if (std::ranges::is_sorted(items, {}, key)) return;
    const auto precedes = [&](const Item& a, const Item& b) {
        return std::invoke(key, a) < std::invoke(key, b);
    };
    std::size_t gap = 1;
    while (gap < items.size() / 9) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
        for (std::size_t next = gap; next < items.size(); ++next) {
            if (!precedes(items[next], items[next - gap])) continue;
            Item item = std::move(items[next]);
            std::size_t place = next;
            for (; place >= gap && precedes(item, items[place - gap]); place -= gap)
                items[place] = std::move(items[place - gap]);
            items[place] = std::move(item);
        }
    }
}

}  // namespace tickwire
