#include "services/runtime/event_loop.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>

#include <csignal>

namespace tickwire {
namespace {

/// A wrapper script may pass on a Ctrl-C that the terminal has already delivered.
void block_stop_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

std::string_view EventLoop::run_until_signal(const std::function<void()>& started) {
    // The server must keep running if the reader of its log closes the pipe.
    std::signal(SIGPIPE, SIG_IGN);

    int caught = 0;
    boost::asio::basic_signal_set<Executor> signals{executor(), SIGINT, SIGTERM};
    signals.async_wait([this, &caught](ErrorCode error, int signal) {
        if (error) return;
        caught = signal;
        context_.stop();
    });

    context_.poll();
    started();
    context_.run();
    block_stop_signals();
    return caught == SIGINT ? "SIGINT" : "SIGTERM";
}

bool EventLoop::run_until(const std::function<bool()>& condition, Duration timeout) {
    const TimePoint deadline = monotonic_now() + timeout;
    const auto keep_running = boost::asio::make_work_guard(context_);
    context_.restart();
    while (!condition()) {
        if (context_.run_one_until(deadline) == 0) return false;
    }
    return true;
}

void EventLoop::wake() {
    boost::asio::post(context_, [] {});
}

}  // namespace tickwire
