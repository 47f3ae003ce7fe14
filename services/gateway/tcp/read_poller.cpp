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
constexpr std::size_t batch_bytes = std::size_t{128} * 1024;

/// A poll begins this long before a frame, which leaves time to read up to `max_sockets_per_frame`.
constexpr Duration frame_lead = std::chrono::milliseconds{1};
constexpr std::size_t max_sockets_per_frame = 400;
/// Joins and pings wait for a poll too, so a slow game is polled several times a frame.
constexpr int min_polls_per_second = 50;

int create_epoll() {
    const int epoll = ::epoll_create1(EPOLL_CLOEXEC);
    if (epoll < 0) throw std::system_error(errno, std::generic_category(), "cannot create an epoll instance");
    return epoll;
}

}  // namespace

ReadPoller::ReadPoller(const Executor& executor, SocketIo& io, Options options)
    : io_(io),
      options_(options),
      epoll_(create_epoll()),
      epoll_watcher_(executor),
      timer_(executor),
      input_(batch_bytes) {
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

TimePoint ReadPoller::end_of_pause(TimePoint now) const {
    if (!tick_rate_ || sockets_ > max_sockets_per_frame) return now + pause;
    const int polls_per_frame = (min_polls_per_second + *tick_rate_ - 1) / *tick_rate_;
    const Rates polls{.tick_rate = polls_per_frame * *tick_rate_};
    const Frame next = polls.whole_frames_in((now + frame_lead).time_since_epoch()) + 1;
    return TimePoint{polls.duration_of(next)} - frame_lead;
}

void ReadPoller::poll() {
    std::array<epoll_event, max_sockets_per_poll> events;
    const int count = std::max(::epoll_wait(epoll_, events.data(), max_sockets_per_poll, 0), 0);
    bool has_more = count == max_sockets_per_poll;

    const std::size_t max_batch = std::min(SocketIo::max_batch, input_.size() / options_.read_bytes);
    std::array<SocketIo::Transfer, SocketIo::max_batch> batch;
    for (auto ready = std::span{events}.first(static_cast<std::size_t>(count)); !ready.empty();) {
        const std::size_t size = std::min(ready.size(), max_batch);
        for (std::size_t i = 0; i < size; ++i)
            batch[i] = {ready[i].data.fd, {&input_[i * options_.read_bytes], options_.read_bytes}};
        has_more = read(std::span{batch}.first(size)) || has_more;
        ready = ready.subspan(size);
    }
    const bool is_busy = count > 0 && sockets_ >= min_sockets_to_pause;
    options_.pauses&& is_busy && !has_more ? poll_after_pause() : poll_when_ready();
}

bool ReadPoller::read(std::span<SocketIo::Transfer> batch) {
    io_.receive(batch);
    const TimePoint now = monotonic_now();
    bool has_more = false;
    for (const auto& [socket, bytes, result] : batch) {
        // A copy, since the listener may remove itself.
        const auto listener = listeners_[static_cast<std::size_t>(socket)];
        if (!listener || result == -EAGAIN) continue;
        result > 0 ? listener->handle_input({bytes.data(), static_cast<std::size_t>(result)}, now)
                   : listener->handle_end();
        has_more = has_more || std::cmp_equal(result, bytes.size());
    }
    return has_more;
}

void ReadPoller::poll_after_pause() {
    if (epoll_watcher_.is_open()) epoll_watcher_.release();
    timer_.expires_at(end_of_pause(monotonic_now()));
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
