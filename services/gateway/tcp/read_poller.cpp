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

}  // namespace

ReadPoller::ReadPoller(const Executor& executor)
    : epoll_(create_epoll()), epoll_watcher_(executor), timer_(executor) {
    poll_when_ready();
}

ReadPoller::~ReadPoller() {
    if (!epoll_watcher_.is_open()) ::close(epoll_);
}

bool ReadPoller::add(int socket, std::shared_ptr<Listener> listener) {
    epoll_event event{.events = EPOLLIN, .data = {.fd = socket}};
    if (::epoll_ctl(epoll_, EPOLL_CTL_ADD, socket, &event) != 0) return false;
    const auto index = static_cast<std::size_t>(socket);
    listeners_.resize(std::max(listeners_.size(), index + 1));
    listeners_[index] = std::move(listener);
    ++sockets_;
    return true;
}

void ReadPoller::remove(int socket) {
    if (::epoll_ctl(epoll_, EPOLL_CTL_DEL, socket, nullptr) != 0) return;
    listeners_[static_cast<std::size_t>(socket)].reset();
    --sockets_;
}

void ReadPoller::poll() {
    std::array<epoll_event, max_sockets_per_poll> events;
    const int count = std::max(::epoll_wait(epoll_, events.data(), max_sockets_per_poll, 0), 0);
    skips_pause_ = count == max_sockets_per_poll;
    for (const epoll_event& event : std::span{events}.first(static_cast<std::size_t>(count))) {
        // A copy, since the listener may remove itself.
        if (const auto listener = listeners_[static_cast<std::size_t>(event.data.fd)])
            listener->handle_readable(monotonic_now());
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
