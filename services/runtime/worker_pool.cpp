#include "services/runtime/worker_pool.hpp"

#include <boost/asio/post.hpp>

#include <csignal>

namespace tickwire {
namespace {

/// Threads that start during its life inherit the mask, and so leave signals to the loop's thread.
class BlockedSignals {
public:
    BlockedSignals() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &previous_);
    }
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

private:
    sigset_t previous_{};
};

}  // namespace

void WorkerPool::run(std::function<void()> work, std::function<void()> done) {
    if (!threads_) start_threads();
    ++unfinished_;
    boost::asio::post(*threads_, [this, work = std::move(work), done = std::move(done)]() mutable {
        work();
        // The work goes back too, so that what it captured is destroyed on the thread that made it.
        boost::asio::post(loop_, [this, spent = std::move(work), then = std::move(done)] {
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
