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

/// A port that is free on 127.0.0.1 may be taken on [::1].
constexpr int max_port_picks = 16;

/// Prefers IPv4, since a client that is given a name may try nothing else.
Endpoint resolve(const Executor& executor, const Listener::Options& options) {
    if (options.host == "localhost") return {boost::asio::ip::address_v4::loopback(), options.port};
    boost::asio::ip::basic_resolver<tcp, Executor> resolver{executor};
    const auto results =
        resolver.resolve(options.host, std::to_string(options.port), tcp::resolver::numeric_service);
    for (const auto& result : results) {
        if (result.endpoint().address().is_v4()) return result.endpoint();
    }
    return results.begin()->endpoint();
}

}  // namespace

Listener::Binding::Binding(const Executor& executor, const Endpoint& endpoint)
    : acceptor(executor, endpoint), retry_timer(executor) {
    acceptor.non_blocking(true);
}

Listener::Listener(const Executor& executor, const Options& options, Handler handler)
    : max_sockets_(options.max_sockets), handler_(std::move(handler)) {
    try {
        bind(executor, options);
    } catch (const boost::system::system_error& error) {
        throw std::runtime_error("cannot listen on " + options.host + " port " +
                                 std::to_string(options.port) + ": " + error.code().message());
    }
    for (Binding& binding : bindings_) accept(binding);
}

void Listener::bind(const Executor& executor, const Options& options) {
    const Endpoint wanted = resolve(executor, options);
    for (int picks = 1;; ++picks) {
        bindings_.emplace_back(executor, wanted);
        if (options.host != "localhost" && wanted.address() != boost::asio::ip::address_v4::any()) return;
        // Any other error means that the machine has no IPv6.
        if (bind_ipv6_loopback(executor) != boost::asio::error::address_in_use) return;
        if (options.port != 0 || picks == max_port_picks) break;
        bindings_.clear();
    }
    log::warning("another program has [::1]:" + std::to_string(endpoint().port()) +
                 ", so the name localhost may lead there: use 127.0.0.1");
}

ErrorCode Listener::bind_ipv6_loopback(const Executor& executor) {
    try {
        bindings_.emplace_back(executor,
                               Endpoint{boost::asio::ip::address_v6::loopback(), endpoint().port()});
        return {};
    } catch (const boost::system::system_error& error) {
        return error.code();
    }
}

void Listener::accept(Binding& binding) {
    if (sockets_.count() >= max_sockets_)
        return pause(binding, std::to_string(max_sockets_) + " sockets are open");

    binding.acceptor.async_accept([this, &binding](ErrorCode error, Socket socket) {
        if (error == boost::asio::error::operation_aborted) return;
        if (error) return pause(binding, error.message());
        hand_over(std::move(socket));
        accept_waiting(binding);
        accept(binding);
    });
}

void Listener::accept_waiting(Binding& binding) {
    for (int count = 1; count < max_accepts_per_turn && sockets_.count() < max_sockets_; ++count) {
        ErrorCode error;
        Socket socket = binding.acceptor.accept(error);
        // Usually the queue is empty. Any other error recurs in `accept`, which handles it.
        if (error) return;
        hand_over(std::move(socket));
    }
}

void Listener::hand_over(Socket socket) {
    // Tuning fails only for a connection that is already lost.
    if (!tune_for_latency(socket)) handler_(std::move(socket), sockets_.acquire());
}

void Listener::pause(Binding& binding, const std::string& cause) {
    const TimePoint now = monotonic_now();
    if (now >= next_warning_) {
        log::warning("cannot accept connections for now: " + cause);
        next_warning_ = now + warning_interval;
    }
    binding.retry_timer.expires_at(now + retry_interval);
    binding.retry_timer.async_wait([this, &binding](ErrorCode error) {
        if (!error) accept(binding);
    });
}

}  // namespace tickwire
