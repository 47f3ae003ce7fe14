#pragma once

#include "services/runtime/clock.hpp"

#include <boost/asio/basic_waitable_timer.hpp>
#include <boost/asio/io_context.hpp>

#include <functional>
#include <string_view>

namespace tickwire {

/// A concrete executor spares every operation the cost of Asio's type-erased one.
using Executor = boost::asio::io_context::executor_type;
using Timer =
    boost::asio::basic_waitable_timer<TimePoint::clock, boost::asio::wait_traits<TimePoint::clock>, Executor>;
using ErrorCode = boost::system::error_code;

/// One thread's event loop. All work on its executor runs on that thread, and so needs no strand or lock.
class EventLoop {
public:
    [[nodiscard]] Executor executor() { return context_.get_executor(); }

    /// Runs until SIGINT or SIGTERM, and returns the signal's name. `started` is called once pending work has
    /// run and the signals are being caught. Later signals are blocked, so they cannot interrupt the
    /// shutdown.
    std::string_view run_until_signal(const std::function<void()>& started);

    /// Returns whether the condition came true in time.
    bool run_until(const std::function<bool()>& condition, Duration timeout);

    /// Does the work that is due, without waiting for more.
    void poll() { context_.poll(); }
    /// Runs until `stop`.
    void run() { context_.run(); }

    /// These two are thread-safe. `wake` makes `run_until` check its condition again.
    void stop() { context_.stop(); }
    void wake();

private:
    boost::asio::io_context context_{1};
};

}  // namespace tickwire
