#pragma once

#include "services/cli/server/shard.hpp"

#include <atomic>
#include <latch>
#include <span>
#include <thread>

namespace tickwire {

/// Runs each shard on its own thread. An exception on any of those threads ends the process.
class ShardThreads {
public:
    /// `main_loop` belongs to the calling thread. It and the shards must outlive this object.
    ShardThreads(EventLoop& main_loop, std::span<const std::unique_ptr<Shard>> shards);

    /// Stops all shards in parallel, while the main loop keeps running. Returns false if a game is stuck, on
    /// a loop or in a background job, which the destructors would wait for.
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
