#include "services/gateway/tcp/raw_socket.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>

namespace tickwire {
namespace {

using boost::asio::const_buffer;

constexpr std::size_t max_gathered_buffers = 64;

ssize_t send_gathered(int socket, std::span<const const_buffer> buffers) {
    std::array<iovec, max_gathered_buffers> parts;
    const msghdr message{.msg_iov = parts.data(), .msg_iovlen = std::min(buffers.size(), parts.size())};
    for (std::size_t i = 0; i < message.msg_iovlen; ++i)
        parts[i] = {const_cast<void*>(buffers[i].data()), buffers[i].size()};
    return ::sendmsg(socket, &message, MSG_NOSIGNAL);
}

}  // namespace

RawSocket::~RawSocket() {
    if (descriptor_ >= 0 && !lent_.is_open()) ::close(descriptor_);
}

std::size_t RawSocket::send(std::span<const const_buffer> buffers) {
    if (!is_open_) return 0;
    const ssize_t sent = send_gathered(descriptor_, buffers);
    if (sent >= 0) return static_cast<std::size_t>(sent);
    if (errno != EAGAIN) abort();
    return 0;
}

void RawSocket::abort() {
    is_open_ = false;
    if (descriptor_ < 0) return close_now(lent_);
    ::shutdown(descriptor_, SHUT_RDWR);
    take_back();
}

Socket& RawSocket::lend() {
    if (lent_.is_open() || descriptor_ < 0) return lent_;
    // Asio needs the protocol only to report addresses, which nothing asks of this socket.
    ErrorCode error;
    std::ignore = lent_.assign(boost::asio::ip::tcp::v4(), descriptor_, error);
    if (!error) std::ignore = lent_.non_blocking(true, error);
    if (error) abort();
    return lent_;
}

void RawSocket::take_back() {
    if (lent_.is_open() && descriptor_ >= 0) lent_.release();
}

Socket& RawSocket::hand_to_asio() {
    if (lend().is_open()) descriptor_ = -1;
    is_open_ = false;
    return lent_;
}

}  // namespace tickwire
