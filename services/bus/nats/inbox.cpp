#include "services/bus/nats/inbox.hpp"

#include <boost/asio/post.hpp>

namespace tickwire::nats {

void Inbox::push(Action action) {
    const std::scoped_lock lock{mutex_};
    append(std::move(action));
}

void Inbox::offer(Action action, std::size_t bytes) {
    const std::scoped_lock lock{mutex_};
    if (waiting_bytes_ + bytes > max_waiting_bytes) {
        ++dropped_;
        return;
    }
    waiting_bytes_ += bytes;
    append(std::move(action));
}

std::uint64_t Inbox::dropped() const {
    const std::scoped_lock lock{mutex_};
    return dropped_;
}

void Inbox::append(Action action) {
    waiting_.push_back(std::move(action));
    if (waiting_.size() > 1) return;
    boost::asio::post(loop_, [weak = std::weak_ptr{self_}] {
        if (const auto self = weak.lock()) (*self)->run_batch();
    });
}

void Inbox::run_batch() {
    std::vector<Action> batch;
    {
        const std::scoped_lock lock{mutex_};
        batch.swap(waiting_);
        waiting_bytes_ = 0;
    }
    for (const Action& action : batch) action(monotonic_now());
    if (after_batch_) after_batch_();
}

}  // namespace tickwire::nats
