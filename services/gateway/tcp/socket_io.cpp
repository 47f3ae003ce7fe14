#include "services/gateway/tcp/socket_io.hpp"

#include <liburing.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace tickwire {
namespace {

/// With MSG_DONTWAIT, io_uring finishes each transfer during its submission, and keeps no hold on the bytes.
constexpr int transfer_flags = MSG_DONTWAIT | MSG_NOSIGNAL;

void close_ring(io_uring* ring) {
    io_uring_queue_exit(ring);
    delete ring;
}

}  // namespace

SocketIo::SocketIo(bool may_use_io_uring) : ring_(nullptr, close_ring) {
    auto ring = std::make_unique<io_uring>();
    if (!may_use_io_uring || io_uring_queue_init(max_batch, ring.get(), 0) != 0) return;
    ring_.reset(ring.release());
    // This came with Linux 5.17. Earlier kernels may hand a transfer to a thread, or wait for the socket.
    if ((ring_->features & IORING_FEAT_CQE_SKIP) == 0) ring_.reset();
}

void SocketIo::run(Direction direction, std::span<Transfer> batch) {
    const std::size_t submitted = ring_ && batch.size() > 1 ? submit(direction, batch) : 0;
    for (auto& [socket, bytes, result] : batch.subspan(submitted)) {
        const ssize_t moved = direction == Direction::send
                                  ? ::send(socket, bytes.data(), bytes.size(), transfer_flags)
                                  : ::recv(socket, bytes.data(), bytes.size(), transfer_flags);
        result = moved < 0 ? -errno : static_cast<int>(moved);
    }
}

std::size_t SocketIo::submit(Direction direction, std::span<Transfer> batch) {
    for (Transfer& transfer : batch) {
        io_uring_sqe* request = io_uring_get_sqe(ring_.get());
        const auto& [socket, bytes, result] = transfer;
        direction == Direction::send
            ? io_uring_prep_send(request, socket, bytes.data(), bytes.size(), transfer_flags)
            : io_uring_prep_recv(request, socket, bytes.data(), bytes.size(), transfer_flags);
        io_uring_sqe_set_data(request, &transfer);
    }
    const auto submitted = static_cast<std::size_t>(std::max(io_uring_submit(ring_.get()), 0));
    for (std::size_t finished = 0; finished < submitted;) {
        io_uring_cqe* completion = nullptr;
        // Only a signal can make it fail.
        if (io_uring_wait_cqe(ring_.get(), &completion) != 0) continue;
        static_cast<Transfer*>(io_uring_cqe_get_data(completion))->result = completion->res;
        io_uring_cqe_seen(ring_.get(), completion);
        ++finished;
    }
    // The kernel is short of memory, and the ring still holds the other requests, which must never run.
    if (submitted < batch.size()) ring_.reset();
    return submitted;
}

}  // namespace tickwire
