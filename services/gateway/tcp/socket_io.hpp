#pragma once

#include <memory>
#include <span>

struct io_uring;

namespace tickwire {

/// Reads or writes many non-blocking sockets at once: in one system call through io_uring, or one by one
/// where the kernel or a container's rules forbid that. It never waits for a socket.
class SocketIo {
public:
    static constexpr std::size_t max_batch = 64;

    struct Transfer {
        int socket = -1;
        std::span<char> bytes;
        /// How many bytes were moved, or `errno` negated.
        int result = 0;
    };

    explicit SocketIo(bool may_use_io_uring);

    // No socket may appear twice in a batch.
    void send(std::span<Transfer> batch) { run(Direction::send, batch); }
    void receive(std::span<Transfer> batch) { run(Direction::receive, batch); }

    [[nodiscard]] bool uses_io_uring() const { return ring_ != nullptr; }

private:
    enum class Direction { send, receive };

    void run(Direction direction, std::span<Transfer> batch);
    /// Returns how many transfers the kernel has taken, which are the first.
    std::size_t submit(Direction direction, std::span<Transfer> batch);

    std::unique_ptr<io_uring, void (*)(io_uring*)> ring_;
};

}  // namespace tickwire
