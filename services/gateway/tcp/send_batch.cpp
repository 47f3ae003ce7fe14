#include "services/gateway/tcp/send_batch.hpp"

#include <boost/asio/post.hpp>

#include <utility>

namespace tickwire {

void SendBatch::add(int socket, std::span<const boost::asio::const_buffer> buffers,
                    std::shared_ptr<Sender> sender) {
    char* const start = bytes_.data() + used_bytes_;
    const std::size_t size = boost::asio::buffer_copy(boost::asio::buffer(start, max_write_bytes), buffers);
    used_bytes_ += size;
    transfers_.push_back({socket, {start, size}});
    senders_.push_back(std::move(sender));

    if (transfers_.size() == SocketIo::max_batch || used_bytes_ + max_write_bytes > bytes_.size())
        return flush();
    if (std::exchange(is_flush_posted_, true)) return;
    boost::asio::post(executor_, [this] {
        is_flush_posted_ = false;
        flush();
    });
}

void SendBatch::flush() {
    io_.send(transfers_);
    for (std::size_t i = 0; i < transfers_.size(); ++i) senders_[i]->handle_sent(transfers_[i]);
    transfers_.clear();
    senders_.clear();
    used_bytes_ = 0;
}

}  // namespace tickwire
