#include "services/bus/item_queue.hpp"

#include <utility>

namespace tickwire {
namespace {

/// A buffer that a burst has grown past this size is shrunk afterwards.
constexpr std::size_t max_idle_bytes = std::size_t{1024} * 1024;

}  // namespace

void ItemQueue::drop_oldest(std::size_t count) {
    dropped_ += count;
    // Compacting only when half has been dropped keeps the amortized cost of each item constant.
    const std::size_t dropped_bytes = start_of(dropped_);
    if (dropped_ < size() && dropped_bytes <= bytes()) return;

    bytes_.erase(0, dropped_bytes);
    ends_.erase(ends_.begin(), ends_.begin() + static_cast<std::ptrdiff_t>(std::exchange(dropped_, 0)));
    for (std::size_t& end : ends_) end -= dropped_bytes;
    if (bytes_.capacity() > max_idle_bytes && bytes_.size() < max_idle_bytes / 4) {
        bytes_.shrink_to_fit();
        ends_.shrink_to_fit();
    }
}

}  // namespace tickwire
