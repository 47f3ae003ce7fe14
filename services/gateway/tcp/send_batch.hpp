#pragma once

#include "services/gateway/tcp/socket_io.hpp"
#include "services/runtime/event_loop.hpp"

#include <boost/asio/buffer.hpp>

#include <vector>

namespace tickwire {

/// Gathers the small writes of a thread's connections, and sends them when it is full, or once the event loop
/// has finished the work that is due. The event loop must not run after the batch is destroyed.
class SendBatch {
public:
    /// A larger write gains little from a batch, and is not worth copying.
    static constexpr std::size_t max_write_bytes = 2048;

    class Sender {
    public:
        virtual ~Sender() = default;

        /// It must not add to the batch.
        virtual void handle_sent(const SocketIo::Transfer& transfer) = 0;
    };

    SendBatch(Executor executor, SocketIo& io) : executor_(std::move(executor)), io_(io) {}

    /// Copies the bytes, and keeps the sender alive until it has the result. The socket must stay open for as
    /// long, and must not be added again meanwhile.
    void add(int socket, std::span<const boost::asio::const_buffer> buffers, std::shared_ptr<Sender> sender);
    void flush();

private:
    Executor executor_;
    SocketIo& io_;
    std::vector<SocketIo::Transfer> transfers_;
    std::vector<std::shared_ptr<Sender>> senders_;
    std::vector<char> bytes_ = std::vector<char>(16 * max_write_bytes);
    std::size_t used_bytes_ = 0;
    bool is_flush_posted_ = false;
};

}  // namespace tickwire
