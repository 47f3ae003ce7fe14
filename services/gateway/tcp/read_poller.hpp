#pragma once

#include "services/gateway/tcp/socket_io.hpp"
#include "services/runtime/event_loop.hpp"

#include <boost/asio/posix/basic_stream_descriptor.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace tickwire {

/// Reads sockets in batches. Waking up costs more than reading a small message, so a busy poller pauses
/// between polls. An idle poller sleeps until input arrives.
///
/// The sockets must not be registered with Asio, or each message would still wake the loop. The event loop
/// must not run after the poller is destroyed.
class ReadPoller {
public:
    class Listener {
    public:
        virtual ~Listener() = default;

        /// The bytes live only during the call.
        virtual void handle_input(std::string_view bytes, TimePoint now) = 0;
        /// The socket has failed or been shut down. Each poll says so until the socket is removed.
        virtual void handle_end() = 0;
    };

    struct Options {
        /// The most that a poll reads of one socket, which bounds how long that holds up the others.
        std::size_t read_bytes = 2048;
        bool pauses = true;
    };

    static constexpr Duration pause = std::chrono::milliseconds{4};
    /// With fewer sockets there is little to save, so the poller never pauses.
    static constexpr std::size_t min_sockets_to_pause = 100;

    /// Throws std::system_error if the process has no descriptor to spare.
    ReadPoller(const Executor& executor, SocketIo& io, Options options);
    ReadPoller(const ReadPoller&) = delete;
    ReadPoller& operator=(const ReadPoller&) = delete;
    ~ReadPoller();

    /// Keeps the listener alive until `remove`. False if the kernel refuses.
    [[nodiscard]] bool add(int socket, std::shared_ptr<Listener> listener);
    /// Call it before closing the socket. Ignores a socket that was never added.
    void remove(int socket);

    /// Says that inputs are used only at the frames of this rate, counted from the zero of this machine's
    /// clock. A pause may then last until just before the next frame, which delays no input.
    void set_tick_rate(std::optional<int> rate) { tick_rate_ = rate; }
    [[nodiscard]] TimePoint end_of_pause(TimePoint now) const;

private:
    void poll();
    /// Returns whether a socket may have input left.
    bool read(std::span<SocketIo::Transfer> batch);
    void poll_after_pause();
    void poll_when_ready();

    SocketIo& io_;
    Options options_;
    int epoll_;
    /// Has Asio watch `epoll_`, except during pauses.
    boost::asio::posix::basic_stream_descriptor<Executor> epoll_watcher_;
    Timer timer_;
    /// Indexed by descriptor.
    std::vector<std::shared_ptr<Listener>> listeners_;
    std::size_t sockets_ = 0;
    std::optional<int> tick_rate_;
    /// For one batch.
    std::vector<char> input_;
};

}  // namespace tickwire
