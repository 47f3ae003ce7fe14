#pragma once

#include <cstdint>
#include <deque>
#include <utility>

namespace tickwire {

/// Things numbered from 1, each kept until the server confirms it so that it can be sent again after a
/// resume. The owner bounds how many it adds.
template <class Item>
class Unconfirmed {
public:
    void add(Item item) { items_.push_back(std::move(item)); }

    /// Up to and including this number.
    void confirm(std::uint64_t number) {
        for (; !items_.empty() && first_ <= number; ++first_) {
            items_.pop_front();
            if (sent_ > 0) --sent_;
        }
    }

    [[nodiscard]] const std::deque<Item>& items() const { return items_; }

    [[nodiscard]] bool has_unsent() const { return sent_ < items_.size(); }
    [[nodiscard]] std::uint64_t next_number() const { return first_ + sent_; }
    [[nodiscard]] const Item& take_unsent() { return items_[sent_++]; }
    void resend() { sent_ = 0; }

private:
    std::deque<Item> items_;
    std::uint64_t first_ = 1;
    std::size_t sent_ = 0;
};

}  // namespace tickwire
