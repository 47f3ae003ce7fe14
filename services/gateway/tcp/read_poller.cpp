#include "services/gateway/tcp/read_poller.hpp"

#include <sys/epoll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>
#include <system_error>
#include <tuple>
#include <utility>

namespace tickwire {
namespace {

/// Bounded, so that timers and the bus get a turn between two polls.
constexpr int max_sockets_per_poll = 512;

int create_epoll() {
    const int epoll = ::epoll_create1(EPOLL_CLOEXEC);
    if (epoll < 0) throw std::system_error(errno, std::generic_category(), "cannot create an epoll instance");
    return epoll;
}

/// Swaps the handlers, because in Boost 1.81 each move of a handler wraps it in one more layer.
void grow(std::vector<ReadPoller::Handler>& handlers, std::size_t size) {
    if (size <= handlers.size()) return;
    std::vector<ReadPoller::Handler> grown(2 * size);
    for (std::size_t i = 0; i < handlers.size(); ++i) grown[i].swap(handlers[i]);
    handlers.swap(grown);
}

}  // namespace

ReadPoller::ReadPoller(const Executor& executor)
    : epoll_(create_epoll()), epoll_watcher_(executor), timer_(executor) {
    poll_when_ready();
}

ReadPoller::~ReadPoller() {
    if (!epoll_watcher_.is_open()) ::close(epoll_);
}

bool ReadPoller::add(int socket) {
    epoll_event event{.events = EPOLLIN, .data = {.fd = socket}};
    if (::epoll_ctl(epoll_, EPOLL_CTL_ADD, socket, &event) != 0) return false;
    grow(handlers_, static_cast<std::size_t>(socket) + 1);
    ++sockets_;
    return true;
}

void ReadPoller::remove(int socket) {
    if (::epoll_ctl(epoll_, EPOLL_CTL_DEL, socket, nullptr) == 0) --sockets_;
}

void ReadPoller::wait(int socket, Handler handler) {
    handlers_.at(static_cast<std::size_t>(socket)).swap(handler);
}

void ReadPoller::poll() {
    std::array<epoll_event, max_sockets_per_poll> events;
    const int count = std::max(::epoll_wait(epoll_, events.data(), max_sockets_per_poll, 0), 0);
    skips_pause_ = count == max_sockets_per_poll;
    for (const epoll_event& event : std::span{events}.first(static_cast<std::size_t>(count))) {
        // A socket with no handler is still busy with earlier input. The kernel will report it again.
        Handler handler;
        handler.swap(handlers_[static_cast<std::size_t>(event.data.fd)]);
        handler ? handler() : skip_next_pause();
    }
    count > 0 && sockets_ >= min_sockets_to_pause && !skips_pause_ ? poll_after_pause() : poll_when_ready();
}

void ReadPoller::poll_after_pause() {
    if (epoll_watcher_.is_open()) epoll_watcher_.release();
    timer_.expires_after(pause);
    timer_.async_wait([this](ErrorCode error) {
        if (!error) poll();
    });
}

void ReadPoller::poll_when_ready() {
    ErrorCode failure;
    if (!epoll_watcher_.is_open()) std::ignore = epoll_watcher_.assign(epoll_, failure);
    if (failure) return poll_after_pause();
    epoll_watcher_.async_wait(decltype(epoll_watcher_)::wait_read, [this](ErrorCode error) {
        if (error != boost::asio::error::operation_aborted) poll();
    });
}

}  // namespace tickwire
