#pragma once

#include "services/cli/server/shard.hpp"

#include <atomic>
#include <latch>
#include <span>
#include <thread>

namespace tickwire {

/// Runs each shard on a thread of its own. An exception on one of them ends the process.
class ShardThreads {
public:
    /// `main_loop` is the loop of the calling thread. It and the shards must outlive this.
    ShardThreads(EventLoop& main_loop, std::span<const std::unique_ptr<Shard>> shards);

    /// Has all shards stop at once, while the front loop runs on. Returns false if a game is stuck, on a
    /// loop or in a background job, which the destructors would wait for.
    [[nodiscard]] bool stop(Duration timeout);

private:
    void run(Shard& shard);

    EventLoop& main_loop_;
    std::span<const std::unique_ptr<Shard>> shards_;
    std::latch clients_gone_;
    std::atomic<std::size_t> stopped_count_ = 0;
    std::atomic<bool> has_unfinished_jobs_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace tickwire
