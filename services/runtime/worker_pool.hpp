#pragma once

#include "services/runtime/event_loop.hpp"

#include <boost/asio/thread_pool.hpp>

#include <functional>
#include <optional>

namespace tickwire {

/// Runs slow work off an event loop. Use it only from that loop's thread. Its threads start with the first
/// job. The destructor drops the jobs that are waiting, and waits for the jobs that have begun.
class WorkerPool {
public:
    /// Jobs mostly wait for other servers, so the count does not depend on the number of cores.
    static constexpr std::size_t thread_count = 8;

    explicit WorkerPool(Executor loop) : loop_(std::move(loop)) {}

    /// Runs `work`, which must not throw, on a worker, and then `done` on the loop. The caller bounds how
    /// many are unfinished.
    void run(std::function<void()> work, std::function<void()> done);

    [[nodiscard]] std::size_t unfinished() const { return unfinished_; }

private:
    void start_threads();

    Executor loop_;
    std::size_t unfinished_ = 0;
    std::optional<boost::asio::thread_pool> threads_;
};

}  // namespace tickwire
