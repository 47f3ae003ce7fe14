#include "services/gateway/scratch_arena.hpp"

#include <algorithm>

namespace tickwire {
namespace {

constexpr std::size_t min_block_bytes = 4096;
/// A larger message allocates the rest on the heap.
constexpr std::size_t max_block_bytes = std::size_t{16} * 1024 * 1024;

}  // namespace

google::protobuf::Arena& ScratchArena::renew() {
    const std::size_t needed = arena_ ? arena_->SpaceAllocated() : min_block_bytes;
    arena_.reset();
    if (needed > block_.size()) block_.resize(std::min(needed, max_block_bytes));
    return arena_.emplace(block_.data(), block_.size());
}

}  // namespace tickwire
