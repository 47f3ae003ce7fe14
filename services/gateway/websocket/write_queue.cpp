#include "services/gateway/websocket/write_queue.hpp"

#include "services/runtime/log.hpp"
#include "services/runtime/text.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <array>

namespace tickwire {
namespace {

using boost::asio::const_buffer;

// RFC 6455, sections 5.2 and 5.5.
constexpr std::uint8_t final_fragment = 0x80;
constexpr std::uint8_t binary_opcode = 0x2;
constexpr std::uint8_t close_opcode = 0x8;
constexpr std::uint8_t ping_opcode = 0x9;
constexpr std::uint8_t length_in_16_bits = 126;
constexpr std::uint8_t length_in_64_bits = 127;
constexpr std::size_t max_reason_bytes = 123;

/// The frame's header, and a snapshot's shared and personal parts.
constexpr std::size_t usual_buffers = 3;

/// The header of an unfragmented, unmasked frame, as a server sends.
class FrameHeader {
public:
    FrameHeader(std::uint8_t opcode, std::size_t length) {
        bytes_[0] = final_fragment | opcode;
        if (length < length_in_16_bits) {
            bytes_[1] = static_cast<std::uint8_t>(length);
        } else if (length <= UINT16_MAX) {
            bytes_[1] = length_in_16_bits;
            boost::endian::store_big_u16(&bytes_[2], static_cast<std::uint16_t>(length));
            size_ += sizeof(std::uint16_t);
        } else {
            bytes_[1] = length_in_64_bits;
            boost::endian::store_big_u64(&bytes_[2], length);
            size_ += sizeof(std::uint64_t);
        }
    }

    [[nodiscard]] const_buffer buffer() const { return {bytes_.data(), size_}; }

private:
    std::array<std::uint8_t, 10> bytes_{};
    std::size_t size_ = 2;
};

}  // namespace

void WriteQueue::send_message(std::span<const std::string_view> parts) {
    send_frame(binary_opcode, parts);
}

void WriteQueue::send_ping() {
    send_frame(ping_opcode, {});
}

void WriteQueue::send_close(const Closure& closure) {
    const auto code = static_cast<std::uint16_t>(closure.code);
    std::string payload{static_cast<char>(code >> 8), static_cast<char>(code & 0xff)};
    payload += valid_utf8_prefix(closure.reason, max_reason_bytes);
    send_frame(close_opcode, std::array{std::string_view{payload}});
    has_sent_close_ = true;
}

void WriteQueue::send_raw(std::string_view bytes) {
    write(std::array{const_buffer{bytes.data(), bytes.size()}});
}

void WriteQueue::finish(std::shared_ptr<void> owner) {
    if (is_in_batch_) batch_.flush();
    if (!socket_.is_open()) return;
    if (waiting_bytes() == 0) return close_gracefully(socket_.hand_to_asio(), std::move(owner));
    // This wait is also cancelled when the backlog has been sent, or the connection is aborted.
    socket_.lend().async_wait(Socket::wait_write, [this, owner = std::move(owner)](ErrorCode) mutable {
        finish(std::move(owner));
    });
}

void WriteQueue::send_frame(std::uint8_t opcode, std::span<const std::string_view> parts) {
    std::size_t length = 0;
    for (const std::string_view part : parts) length += part.size();
    const FrameHeader header{opcode, length};

    boost::container::small_vector<const_buffer, usual_buffers> buffers{header.buffer()};
    for (const std::string_view part : parts) buffers.emplace_back(part.data(), part.size());
    write({buffers.data(), buffers.size()});
}

void WriteQueue::write(std::span<const const_buffer> buffers) {
    if (is_in_batch_) batch_.flush();
    if (has_sent_close_ || !socket_.is_open()) return;
    if (waiting_bytes() > 0) return append_to_backlog(buffers, 0);
    if (boost::asio::buffer_size(buffers) > SendBatch::max_write_bytes)
        return queue_unsent(buffers, socket_.send(buffers));
    is_in_batch_ = true;
    batch_.add(socket_.descriptor(), buffers, shared_from_this());
}

void WriteQueue::handle_sent(const SocketIo::Transfer& transfer) {
    const auto& [socket, bytes, result] = transfer;
    is_in_batch_ = false;
    if (result < 0 && result != -EAGAIN) return socket_.abort();
    queue_unsent(std::array{const_buffer{bytes.data(), bytes.size()}},
                 static_cast<std::size_t>(std::max(result, 0)));
}

void WriteQueue::queue_unsent(std::span<const const_buffer> buffers, std::size_t sent) {
    if (sent == boost::asio::buffer_size(buffers) || !socket_.is_open()) return;
    append_to_backlog(buffers, sent);
    flush_when_writable();
}

void WriteQueue::append_to_backlog(std::span<const const_buffer> buffers, std::size_t already_sent) {
    const std::size_t size = boost::asio::buffer_size(buffers) - already_sent;
    largest_write_ = std::max(largest_write_, size);
    if (waiting_bytes() + size > allowed_backlog_ + largest_write_) {
        log::debug("dropped a connection whose write queue was full");
        socket_.abort();
        return release_backlog();
    }
    for (const const_buffer buffer : buffers) {
        const const_buffer unsent = buffer + already_sent;
        already_sent -= buffer.size() - unsent.size();
        backlog_.append(static_cast<const char*>(unsent.data()), unsent.size());
    }
}

void WriteQueue::flush_when_writable() {
    socket_.lend().async_wait(Socket::wait_write, [self = shared_from_this()](ErrorCode error) {
        if (error) self->socket_.abort();
        self->flush();
    });
}

void WriteQueue::flush() {
    backlog_sent_ += socket_.send(std::array{const_buffer{backlog_.data() + backlog_sent_, waiting_bytes()}});
    if (waiting_bytes() == 0 || !socket_.is_open()) return release_backlog();

    // Compacting only when half has been sent keeps the amortized cost of each byte constant.
    if (backlog_sent_ >= waiting_bytes()) backlog_.erase(0, std::exchange(backlog_sent_, 0));
    flush_when_writable();
}

void WriteQueue::release_backlog() {
    std::string{}.swap(backlog_);
    backlog_sent_ = 0;
    largest_write_ = 0;
    socket_.take_back();
}

}  // namespace tickwire
