#include "services/runtime/worker_pool.hpp"

#include "services/runtime/blocked_signals.hpp"

#include <boost/asio/post.hpp>

namespace tickwire {

void WorkerPool::run(std::function<void()> work, std::function<void()> done) {
    if (!threads_) start_threads();
    ++unfinished_;
    boost::asio::post(*threads_, [this, work = std::move(work), done = std::move(done)]() mutable {
        work();
        // `work` is passed back, so that its captures are destroyed on the thread that made them.
        boost::asio::post(loop_, [this, finished = std::move(work), then = std::move(done)] {
            --unfinished_;
            then();
        });
    });
}

void WorkerPool::start_threads() {
    const BlockedSignals blocked;
    threads_.emplace(thread_count);
}

}  // namespace tickwire
