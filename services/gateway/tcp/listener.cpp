#include "services/gateway/tcp/listener.hpp"

#include "services/runtime/log.hpp"

#include <stdexcept>

namespace tickwire {
namespace {

using boost::asio::ip::tcp;

constexpr Duration retry_interval = std::chrono::milliseconds{100};
constexpr Duration warning_interval = std::chrono::seconds{10};
/// An overloaded loop turns slowly, so accepting one socket a turn would never drain the kernel's queue.
constexpr int max_accepts_per_turn = 64;

/// Prefers IPv4, since a client that is given "localhost" may try nothing else.
Endpoint resolve(const Executor& executor, const Listener::Options& options) {
    boost::asio::ip::basic_resolver<tcp, Executor> resolver{executor};
    const auto results =
        resolver.resolve(options.host, std::to_string(options.port), tcp::resolver::numeric_service);
    for (const auto& result : results) {
        if (result.endpoint().address().is_v4()) return result.endpoint();
    }
    return results.begin()->endpoint();
}

}  // namespace

Listener::Listener(const Executor& executor, const Options& options, Handler handler)
    : acceptor_(executor),
      retry_timer_(executor),
      max_sockets_(options.max_sockets),
      handler_(std::move(handler)) {
    try {
        acceptor_ = {executor, resolve(executor, options)};
        acceptor_.non_blocking(true);
    } catch (const boost::system::system_error& error) {
        throw std::runtime_error("cannot listen on " + options.host + " port " +
                                 std::to_string(options.port) + ": " + error.code().message());
    }
    accept();
}

void Listener::accept() {
    if (sockets_.count() >= max_sockets_) return pause(std::to_string(max_sockets_) + " sockets are open");

    acceptor_.async_accept([this](ErrorCode error, Socket socket) {
        if (error == boost::asio::error::operation_aborted) return;
        if (error) return pause(error.message());
        hand_over(std::move(socket));
        accept_waiting();
        accept();
    });
}

void Listener::accept_waiting() {
    for (int count = 1; count < max_accepts_per_turn && sockets_.count() < max_sockets_; ++count) {
        ErrorCode error;
        Socket socket = acceptor_.accept(error);
        // Usually the queue is empty. Any other error recurs in `accept`, which handles it.
        if (error) return;
        hand_over(std::move(socket));
    }
}

void Listener::hand_over(Socket socket) {
    // Tuning fails only for a connection that is already lost.
    if (!tune_for_latency(socket)) handler_(std::move(socket), sockets_.acquire());
}

void Listener::pause(const std::string& cause) {
    const TimePoint now = monotonic_now();
    if (now >= next_warning_) {
        log::warning("cannot accept connections for now: " + cause);
        next_warning_ = now + warning_interval;
    }
    retry_timer_.expires_at(now + retry_interval);
    retry_timer_.async_wait([this](ErrorCode error) {
        if (!error) accept();
    });
}

}  // namespace tickwire
