#pragma once

#include "services/runtime/event_loop.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace tickwire::nats {

/// Carries work from any thread to the event loop, in order and in batches. Destroy it on the loop's thread,
/// once no other thread uses it. Work that is still queued is then dropped.
class Inbox {
public:
    using Action = std::function<void(TimePoint now)>;

    static constexpr std::size_t max_waiting_bytes = std::size_t{64} * 1024 * 1024;

    Inbox(Executor loop, std::function<void()> after_batch)
        : loop_(std::move(loop)), after_batch_(std::move(after_batch)) {}

    /// For an action that must not be lost. The caller bounds how many there are.
    void push(Action action);
    /// For an action that holds `bytes` of memory. It is dropped if too much is waiting.
    void offer(Action action, std::size_t bytes);

    [[nodiscard]] std::uint64_t dropped() const;

private:
    void append(Action action);
    void run_batch();

    Executor loop_;
    std::function<void()> after_batch_;
    /// Lets a posted batch find out whether the inbox still exists.
    std::shared_ptr<Inbox*> self_ = std::make_shared<Inbox*>(this);

    mutable std::mutex mutex_;
    std::vector<Action> waiting_;
    std::size_t waiting_bytes_ = 0;
    std::uint64_t dropped_ = 0;
};

}  // namespace tickwire::nats
