#pragma once

#include "clients/core/netsim/linked_core.hpp"
#include "clients/native/transport.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include <condition_variable>
#include <future>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace tickwire {

/// Drives one LinkedCore: tells it what its transport does, and carries out its commands. Any number of
/// sessions can share an io_context that one thread runs. The public functions may be called from any
/// thread; the last owner lets go on the io_context's thread, or when it is not running.
class Session final : public std::enable_shared_from_this<Session>, private Transport::Listener {
public:
    [[nodiscard]] static std::shared_ptr<Session> start(boost::asio::io_context& io, Dialer dial,
                                                        ClientOptions options);

    /// Use `start`.
    Session(boost::asio::io_context& io, Dialer dial, ClientOptions options);
    ~Session();

    /// Returns what `function` makes of the core.
    template <class Function>
    auto inspect(Function function) const {
        const std::scoped_lock lock{mutex_};
        return std::invoke(function, linked_.core());
    }

    /// Lets `function` change the linked core. Its commands are carried out soon after.
    template <class Function>
    decltype(auto) update(Function function) {
        const std::scoped_lock lock{mutex_};
        poll_soon();
        return std::invoke(function, linked_);
    }

    /// See `Client::request`.
    [[nodiscard]] std::future<Record> request(const Record& args, Duration timeout);

    /// See `Client::leave`.
    [[nodiscard]] std::future<bool> leave();

    /// Of messages, over all connections. Only for the io_context's thread.
    [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

    /// Blocks, so not for the io_context's thread.
    ConnectionState wait_while_connecting(Duration timeout) const;
    /// Blocks likewise. Empty once the client has closed and has no news left.
    [[nodiscard]] std::optional<News> wait_for_news(Listening listening, Duration timeout);

private:
    void handle_open() override;
    void handle_message(std::string_view bytes) override;
    void handle_close(Closure closure) override;

    void poll_soon();
    /// False if the source has failed, which ends the connection. Needs the mutex free, since the source may
    /// be slow.
    [[nodiscard]] bool renew_token();

    // These need the mutex held.
    void poll();
    void carry_out(ClientCore::Command command);
    void settle_requests();
    void wake_at(std::optional<TimePoint> deadline);

    const std::function<std::string()> token_source_;
    mutable std::mutex mutex_;
    mutable std::condition_variable changed_;
    LinkedCore linked_;
    std::map<RequestId, std::promise<Record>> requests_;
    RequestId last_request_ = 0;
    std::vector<std::promise<bool>> leaves_;

    // Only the io_context's thread touches the rest.
    boost::asio::io_context& io_;
    Dialer dial_;
    std::uint64_t bytes_sent_ = 0;
    std::shared_ptr<Transport> transport_;
    boost::asio::steady_timer timer_;
    std::optional<TimePoint> timer_deadline_;
};

}  // namespace tickwire
