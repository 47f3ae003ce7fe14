#include <tickwire/room_list.hpp>

#include "clients/lobby/room_watch_core.hpp"
#include "clients/native/lobby/lobby_shell.hpp"

#include <mutex>
#include <stdexcept>
#include <thread>

namespace tickwire {

/// Runs the core on a thread of its own, and hands its news to the thread that polls.
class RoomWatch::Impl {
public:
    Impl(const ServerUrl& server, const ListRoomsOptions& options)
        : authority_(server.authority),
          core_(options),
          shell_(core_, server, {.after_event = [this] { publish(); }}),
          thread_([this](const std::stop_token& stop) { shell_.run(stop); }) {}

    std::optional<std::vector<RoomListing>> poll() {
        const std::scoped_lock lock{mutex_};
        if (failure_) throw std::runtime_error("cannot watch the rooms of " + authority_ + ": " + *failure_);
        return std::exchange(news_, std::nullopt);
    }

private:
    void publish() {
        const std::scoped_lock lock{mutex_};
        if (auto page = core_.take_page()) news_ = std::move(page);
        if (core_.state() == ConnectionState::closed) failure_ = core_.closure().reason;
    }

    std::string authority_;
    RoomWatchCore core_;
    LobbyShell shell_;

    /// Guards the two members that follow.
    std::mutex mutex_;
    std::optional<std::vector<RoomListing>> news_;
    std::optional<std::string> failure_;
    /// Last, so that it is stopped and joined first.
    std::jthread thread_;
};

RoomWatch::RoomWatch(std::string_view url, const ListRoomsOptions& options) {
    ServerUrl server = ServerUrl::from_base(url);
    server.socket_route = RoomWatchCore::route;
    impl_ = std::make_unique<Impl>(server, options);
}

RoomWatch::~RoomWatch() = default;

std::optional<std::vector<RoomListing>> RoomWatch::poll() {
    return impl_->poll();
}

}  // namespace tickwire
