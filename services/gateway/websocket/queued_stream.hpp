#pragma once

#include "services/gateway/limits/flood_guard.hpp"
#include "services/gateway/tcp/read_poller.hpp"
#include "services/gateway/websocket/write_queue.hpp"
#include "services/runtime/clock.hpp"

#include <boost/asio/post.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/buffers_prefix.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/role.hpp>

namespace tickwire {

/// The layer beneath Beast's WebSocket stream. A read waits for the poller, to which the owner must have
/// added the socket, and then makes one system call. Beast writes only the handshake and pongs, and they join
/// the queue that also carries the frames built without Beast.
///
/// The owner ends the connection when Beast's read fails. Beast's own close frames are dropped because they
/// give no reason, and its teardown is skipped because it would not wait for the queue.
class QueuedStream {
public:
    using executor_type = Executor;

    /// Every read is reported to the guard. Reads fail once the connection is flooded.
    QueuedStream(Socket socket, ReadPoller& poller, FloodGuard& guard)
        : queue_(std::make_shared<WriteQueue>(std::move(socket))), poller_(poller), guard_(guard) {}

    [[nodiscard]] WriteQueue& queue() const { return *queue_; }
    [[nodiscard]] Executor get_executor() const { return queue_->socket().executor(); }

    template <class Buffers, class Handler>
    void async_read_some(const Buffers& buffers, Handler&& handler) {
        read(boost::beast::buffers_front(buffers), std::forward<Handler>(handler));
    }

    /// Always accepts all the bytes without blocking, so each call holds a whole frame.
    template <class Buffers>
    std::size_t write_some(const Buffers& buffers, ErrorCode& error) {
        const std::string bytes = boost::beast::buffers_to_string(buffers);
        if (!bytes.starts_with(close_frame_start)) queue_->send_raw(bytes);
        error = {};
        return bytes.size();
    }

    template <class Buffers, class Handler>
    void async_write_some(const Buffers& buffers, Handler&& handler) {
        ErrorCode never;
        succeed(std::forward<Handler>(handler), write_some(buffers, never));
    }

    // Beast's synchronous `accept` requires these to be declared, but does not call them.
    std::size_t write_some(const auto& buffers);
    std::size_t read_some(const auto& buffers);
    std::size_t read_some(const auto& buffers, ErrorCode& error);

    template <class Handler>
    friend void async_teardown(boost::beast::role_type /*role*/, QueuedStream& stream, Handler&& handler) {
        stream.succeed(std::forward<Handler>(handler));
    }

    friend void beast_close_socket(QueuedStream& stream) { stream.queue_->socket().abort(); }

private:
    static constexpr char close_frame_start = '\x88';

    template <class Handler>
    void read(boost::asio::mutable_buffer buffer, Handler handler) {
        poller_.wait(queue_->socket().descriptor(), [this, buffer, handler = std::move(handler)]() mutable {
            ErrorCode error;
            const std::size_t bytes = queue_->socket().receive(buffer, error);
            if (error == boost::asio::error::would_block) return read(buffer, std::move(handler));
            if (!error) guard_.handle_read(bytes, monotonic_now());
            if (guard_.is_flooded())
                return std::move(handler)(ErrorCode{boost::asio::error::no_buffer_space}, 0);
            if (bytes == buffer.size()) poller_.skip_next_pause();
            std::move(handler)(error, bytes);
        });
    }

    template <class Handler, class... Results>
    void succeed(Handler&& handler, Results... results) {
        boost::asio::post(get_executor(), boost::beast::bind_front_handler(std::forward<Handler>(handler),
                                                                           ErrorCode{}, results...));
    }

    std::shared_ptr<WriteQueue> queue_;
    ReadPoller& poller_;
    FloodGuard& guard_;
};

}  // namespace tickwire
