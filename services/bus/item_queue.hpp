#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

/// A FIFO queue of strings. They are stored end to end in one buffer, so a steady flow allocates nothing.
class ItemQueue {
public:
    void push(std::string_view item) {
        bytes_ += item;
        ends_.push_back(bytes_.size());
    }

    /// `count` must not exceed `size()`.
    void drop_oldest(std::size_t count);

    /// The oldest is at 0. Valid until the queue changes.
    [[nodiscard]] std::string_view operator[](std::size_t index) const {
        const std::size_t start = start_of(dropped_ + index);
        return std::string_view{bytes_}.substr(start, ends_[dropped_ + index] - start);
    }

    [[nodiscard]] std::size_t size() const { return ends_.size() - dropped_; }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] std::size_t bytes() const { return bytes_.size() - start_of(dropped_); }

private:
    [[nodiscard]] std::size_t start_of(std::size_t position) const {
        return position == 0 ? 0 : ends_[position - 1];
    }

    std::string bytes_;
    std::vector<std::size_t> ends_;
    /// How many items at the front of `bytes_` and `ends_` have been dropped but not yet erased.
    std::size_t dropped_ = 0;
};

}  // namespace tickwire
