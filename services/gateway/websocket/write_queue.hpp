#pragma once

#include "services/gateway/tcp/raw_socket.hpp"
#include "services/gateway/tcp/send_batch.hpp"

#include <tickwire/closure.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace tickwire {

/// Owns a WebSocket's socket, and makes all writes to it. A small write joins the thread's batch, and a large
/// one goes straight to the kernel. What the kernel does not take is queued. Writes are accepted whole and
/// sent in order, so frames never mix.
///
/// A failure aborts the connection. The owner learns of that from its poller, never inside a write.
class WriteQueue final : public SendBatch::Sender, public std::enable_shared_from_this<WriteQueue> {
public:
    /// How many bytes may be queued besides one write of any size. More aborts the connection.
    static constexpr std::size_t max_backlog_bytes = std::size_t{256} * 1024;

    /// The socket must be non-blocking.
    WriteQueue(Socket socket, SendBatch& batch) : socket_(std::move(socket)), batch_(batch) {}

    /// Replaces `max_backlog_bytes` for this connection.
    void allow_backlog(std::size_t bytes) { allowed_backlog_ = bytes; }

    /// Sends the parts, joined, as one binary frame.
    void send_message(std::span<const std::string_view> parts);
    void send_ping();
    /// Whatever is sent after this is dropped.
    void send_close(const Closure& closure);
    /// For bytes that need no framing: a handshake, or a whole frame.
    void send_raw(std::string_view bytes);

    /// Sends the backlog, then closes gracefully. Keeps `owner` alive meanwhile, which enforces a time limit.
    void finish(std::shared_ptr<void> owner);

    [[nodiscard]] std::size_t waiting_bytes() const { return backlog_.size() - backlog_sent_; }
    [[nodiscard]] RawSocket& socket() { return socket_; }

private:
    void send_frame(std::uint8_t opcode, std::span<const std::string_view> parts);
    void write(std::span<const boost::asio::const_buffer> buffers);
    void handle_sent(const SocketIo::Transfer& transfer) override;
    /// For a write that the kernel has been offered while there was no backlog.
    void queue_unsent(std::span<const boost::asio::const_buffer> buffers, std::size_t sent);
    void append_to_backlog(std::span<const boost::asio::const_buffer> buffers, std::size_t already_sent);
    void flush_when_writable();
    void flush();
    void release_backlog();

    RawSocket socket_;
    SendBatch& batch_;
    bool is_in_batch_ = false;
    bool has_sent_close_ = false;
    std::size_t allowed_backlog_ = max_backlog_bytes;
    std::string backlog_;
    std::size_t backlog_sent_ = 0;
    /// The largest write since the backlog was last empty.
    std::size_t largest_write_ = 0;
};

}  // namespace tickwire
