#include <tickwire/find_match.hpp>

#include "clients/native/lobby/lobby_socket.hpp"

#include <boost/asio/post.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <algorithm>
#include <random>
#include <stdexcept>

namespace tickwire {
namespace {

/// One call of `find_match`. The event loop runs out of work when it is over.
class MatchSearch final : private Transport::Listener {
public:
    MatchSearch(const ServerUrl& server, const FindMatchOptions& options)
        : options_(options), authority_(server.authority), socket_(io_, server, *this) {
        std::random_device random;
        std::uniform_int_distribution<int> letter{'a', 'z'};
        std::ranges::generate(key_, [&] { return static_cast<char>(letter(random)); });
    }

    std::optional<ClientOptions> run() {
        if (options_.stop.stop_requested()) return std::nullopt;
        const std::stop_callback cancel{options_.stop,
                                        [this] { boost::asio::post(io_, [this] { socket_.hang_up(); }); }};
        socket_.connect(max_silence);
        io_.run();
        if (options_.stop.stop_requested()) return std::nullopt;
        if (room_.empty())
            throw std::runtime_error("cannot find a match at " + authority_ + ": " + failure_->reason);
        return ClientOptions{.game = options_.game,
                             .room = room_,
                             .token = options_.token,
                             .reservation = key_,
                             .token_source = options_.token_source,
                             .must_exist = true};
    }

private:
    /// The wall clock, since the steady one may stand still while the machine sleeps.
    using Clock = std::chrono::system_clock;

    /// Longer than the gateway waits for the matcher or for a room.
    static constexpr Duration max_silence = std::chrono::seconds{15};
    /// Without news for this long, asking again could earn a second match: the server remembers one for a
    /// minute.
    static constexpr Duration max_outage = std::chrono::seconds{30};
    static constexpr Duration max_retry_delay = std::chrono::seconds{1};
    static constexpr std::size_t key_length = 24;

    void retry() {
        if (Clock::now() - last_news_ <= max_outage) socket_.connect(max_silence);
    }

    void handle_open() override {
        std::string token;
        try {
            token = options_.token_source ? options_.token_source() : options_.token;
        } catch (const std::exception& error) {
            socket_.hang_up();
            return handle_close({CloseCode::lost, std::string{"the token source failed: "} + error.what()});
        }
        boost::json::object request{{"game", options_.game},
                                    {"queue", options_.queue},
                                    {"token", token},
                                    {"key", key_},
                                    {"isRetry", std::exchange(has_asked_, true)}};
        if (options_.party)
            request["party"] = {{"code", options_.party->code}, {"size", options_.party->size}};
        boost::json::object& texts = request["options"].emplace_object();
        for (const auto& [name, value] : options_.options) texts[name] = value;
        socket_.send(boost::json::serialize(request));
    }

    void handle_message(std::string_view bytes) override {
        socket_.expect_message_within(max_silence);
        std::optional<QueueProgress> progress;
        try {
            const boost::json::object news = boost::json::parse(bytes).as_object();
            if (const auto* room = news.if_contains("room")) room_ = room->as_string();
            if (const auto* given = news.if_contains("progress")) progress = progress_in(*given);
        } catch (const std::exception&) {
            return handle_close({CloseCode::malformed_message, "its answer is not a queue's"});
        }
        if (!room_.empty()) return socket_.hang_up();
        if (!progress) return;
        last_news_ = Clock::now();
        has_had_news_ = true;
        if (options_.on_progress) options_.on_progress(*progress);
    }

    void handle_close(Closure closure) override {
        socket_.hang_up(closure);
        // A first request that was turned down has left no ticket behind.
        const bool is_refusal =
            !has_had_news_ && !failure_ && (!has_asked_ || closure.code >= CloseCode::unavailable);
        failure_ = std::move(closure);
        if (!is_refusal && is_temporary(failure_->code))
            socket_.retry_within(max_retry_delay, [this] { retry(); });
    }

    static QueueProgress progress_in(const boost::json::value& given) {
        return {std::chrono::milliseconds{given.at("waitedMs").to_number<std::uint32_t>()},
                given.at("waiting").to_number<std::size_t>(), given.at("gap").to_number<double>(),
                given.at("missing").to_number<std::size_t>()};
    }

    const FindMatchOptions& options_;
    std::string authority_;
    boost::asio::io_context io_;
    LobbySocket socket_;
    std::string key_ = std::string(key_length, 0);
    Clock::time_point last_news_ = Clock::now();
    bool has_asked_ = false;
    bool has_had_news_ = false;
    std::optional<Closure> failure_;
    std::string room_;
};

}  // namespace

std::optional<ClientOptions> find_match(std::string_view url, const FindMatchOptions& options) {
    ServerUrl server = ServerUrl::from_base(url);
    server.socket_route = "/queue";
    return MatchSearch{server, options}.run();
}

}  // namespace tickwire
