#include <tickwire/room_list.hpp>

#include "clients/native/lobby/list_format.hpp"
#include "clients/native/lobby/lobby_socket.hpp"

#include <boost/asio/post.hpp>

#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

namespace tickwire {

/// All but `poll` runs on its own thread.
class RoomWatch::Impl final : private Transport::Listener {
public:
    Impl(const ServerUrl& server, const ListRoomsOptions& options)
        : authority_(server.authority),
          query_(list_query(options, /*includes_token=*/true)),
          timeout_(options.timeout),
          socket_(io_, server, *this) {
        socket_.connect(timeout_);
        thread_ = std::jthread{[this] { io_.run(); }};
    }

    // NOLINTNEXTLINE(bugprone-exception-escape): posting can fail only for want of memory.
    ~Impl() {
        boost::asio::post(io_, [this] { socket_.hang_up(); });
    }

    std::optional<std::vector<RoomListing>> poll() {
        const std::scoped_lock lock{mutex_};
        if (failure_) throw std::runtime_error("cannot watch the rooms of " + authority_ + ": " + *failure_);
        return std::exchange(news_, std::nullopt);
    }

private:
    /// Three times the server's interval between keepalives.
    static constexpr Duration max_silence = std::chrono::seconds{30};
    static constexpr Duration max_retry_delay = std::chrono::seconds{2};

    void handle_open() override { socket_.send(query_); }

    void handle_message(std::string_view bytes) override try {
        ListAnswer answer = parse_list(bytes);
        socket_.expect_message_within(max_silence);
        if (answer.gone && answer.gone->empty() && answer.rooms.empty()) return;
        if (!answer.gone) rooms_.clear();
        for (const std::string& address : answer.gone.value_or(std::vector<std::string>{})) {
            const std::size_t slash = address.find('/');
            rooms_.erase({address.substr(0, slash), address.substr(slash + 1)});
        }
        for (const RoomListing& room : answer.rooms) rooms_[{room.game, room.name}] = room;
        has_had_page_ = true;
        const std::scoped_lock lock{mutex_};
        news_.emplace();
        for (const auto& [address, room] : rooms_) news_->push_back(room);
    } catch (const std::runtime_error& error) {
        handle_close({CloseCode::malformed_message, error.what()});
    }

    void handle_close(Closure closure) override {
        socket_.hang_up();
        if (has_had_page_ && is_temporary(closure.code))
            return socket_.retry_within(max_retry_delay, [this] { socket_.connect(timeout_); });
        const std::scoped_lock lock{mutex_};
        failure_ = std::move(closure.reason);
    }

    std::string authority_;
    std::string query_;
    Duration timeout_;
    boost::asio::io_context io_;
    LobbySocket socket_;
    /// By game and name.
    std::map<std::pair<std::string, std::string>, RoomListing> rooms_;
    bool has_had_page_ = false;

    /// Guards the two members that follow.
    std::mutex mutex_;
    std::optional<std::vector<RoomListing>> news_;
    std::optional<std::string> failure_;
    /// Last, so that it is joined first.
    std::jthread thread_;
};

RoomWatch::RoomWatch(std::string_view url, const ListRoomsOptions& options) {
    ServerUrl server = ServerUrl::from_base(url);
    server.socket_route = "/rooms";
    impl_ = std::make_unique<Impl>(server, options);
}

RoomWatch::~RoomWatch() = default;

std::optional<std::vector<RoomListing>> RoomWatch::poll() {
    return impl_->poll();
}

}  // namespace tickwire
