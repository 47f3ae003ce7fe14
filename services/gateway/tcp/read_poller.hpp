#pragma once

#include "services/runtime/event_loop.hpp"

#include <boost/asio/posix/basic_stream_descriptor.hpp>

#include <memory>
#include <vector>

namespace tickwire {

/// Reports readable sockets in batches. Waking up costs more than reading a small message, so a busy poller
/// pauses between polls. An idle poller sleeps until input arrives.
///
/// The sockets must not be registered with Asio, or each message would still wake the loop. The event loop
/// must not run after the poller is destroyed.
class ReadPoller {
public:
    class Listener {
    public:
        virtual ~Listener() = default;

        /// The socket has input, has failed or has been shut down. Each poll says so until that is dealt with.
        virtual void handle_readable(TimePoint now) = 0;
    };

    /// The longest that a message waits to be noticed, on a loop that has nothing else to do.
    static constexpr Duration pause = std::chrono::milliseconds{4};
    /// With fewer sockets there is little to save, so the poller never pauses.
    static constexpr std::size_t min_sockets_to_pause = 100;

    /// Throws std::system_error if the process has no descriptor to spare.
    explicit ReadPoller(const Executor& executor);
    ReadPoller(const ReadPoller&) = delete;
    ReadPoller& operator=(const ReadPoller&) = delete;
    ~ReadPoller();

    /// Keeps the listener alive until `remove`. False if the kernel refuses.
    [[nodiscard]] bool add(int socket, std::shared_ptr<Listener> listener);
    /// Call it before closing the socket. Ignores a socket that was never added.
    void remove(int socket);

    /// For a listener that has left input unread.
    void skip_next_pause() { skips_pause_ = true; }

private:
    void poll();
    void poll_after_pause();
    void poll_when_ready();

    int epoll_;
    /// Has Asio watch `epoll_`, except during pauses.
    boost::asio::posix::basic_stream_descriptor<Executor> epoll_watcher_;
    Timer timer_;
    /// Indexed by descriptor.
    std::vector<std::shared_ptr<Listener>> listeners_;
    std::size_t sockets_ = 0;
    bool skips_pause_ = false;
};

}  // namespace tickwire
