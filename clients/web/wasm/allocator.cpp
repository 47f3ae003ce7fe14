// The client's heap, in place of the C library's malloc, which takes 9 KB of code.
//
// Sizes are rounded up to a power of two, and a freed block waits for the next request of its size. A client
// asks for the same few sizes with each snapshot, so its memory soon stops growing. Blocks are never merged:
// the heap holds as many of each size as were ever in use at once.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

namespace tickwire::web {
namespace {

/// Comes just before the bytes that `new` hands out.
struct alignas(__STDCPP_DEFAULT_NEW_ALIGNMENT__) BlockHeader {
    /// The block has room for 2 to the power of this many bytes.
    std::size_t size_class = 0;
    BlockHeader* next_free = nullptr;
};

constexpr std::size_t max_size_class = 30;
constinit std::array<BlockHeader*, max_size_class + 1> free_blocks{};

/// Takes bytes that have never been used, from the end of the module's memory.
void* extend_heap(std::size_t size) {
    constexpr std::size_t page_size = 65536;
    static constinit std::uintptr_t next = 0;
    static constinit std::size_t left = 0;
    if (size > left) {
        const std::size_t pages = size / page_size + 1;
        const std::size_t old_pages = __builtin_wasm_memory_grow(0, pages);
        if (old_pages == SIZE_MAX) __builtin_trap();
        next = old_pages * page_size;
        left = pages * page_size;
    }
    left -= size;
    return std::bit_cast<void*>(std::exchange(next, next + size));
}

}  // namespace
}  // namespace tickwire::web

// Inlined, these two would be repeated at hundreds of calls.
[[gnu::noinline]] void* operator new(std::size_t size) {
    using namespace tickwire::web;
    const auto size_class = static_cast<std::size_t>(std::bit_width(std::max(size, sizeof(BlockHeader)) - 1));
    if (size_class > max_size_class) __builtin_trap();
    BlockHeader*& first_free = free_blocks[size_class];
    if (first_free != nullptr) return std::exchange(first_free, first_free->next_free) + 1;
    return new (extend_heap(sizeof(BlockHeader) + (std::size_t{1} << size_class))) BlockHeader{size_class} +
           1;
}

[[gnu::noinline]] void operator delete(void* bytes) noexcept {
    using namespace tickwire::web;
    if (bytes == nullptr) return;
    BlockHeader* block = static_cast<BlockHeader*>(bytes) - 1;
    block->next_free = std::exchange(free_blocks[block->size_class], block);
}

void operator delete(void* bytes, std::size_t /*size*/) noexcept {
    operator delete(bytes);
}
