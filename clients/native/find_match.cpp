#include <tickwire/find_match.hpp>

#include "clients/native/websocket.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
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
        : options_(options), authority_(server.authority), dial_(websocket_dialer(io_, server)) {
        std::uniform_int_distribution<int> letter{'a', 'z'};
        std::ranges::generate(key_, [&] { return static_cast<char>(letter(random_)); });
    }

    std::optional<ClientOptions> run() {
        if (options_.stop.stop_requested()) return std::nullopt;
        const std::stop_callback cancel{options_.stop,
                                        [this] { boost::asio::post(io_, [this] { hang_up({}); }); }};
        connect();
        io_.run();
        if (options_.stop.stop_requested()) return std::nullopt;
        if (room_.empty())
            throw std::runtime_error("cannot find a match at " + authority_ + ": " + failure_->reason);
        return ClientOptions{.game = options_.game,
                             .room = room_,
                             .token = options_.token,
                             .reservation = key_,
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
    static constexpr unsigned max_retry_ms = 1000;
    static constexpr std::size_t key_length = 24;

    void connect() {
        if (failure_ && Clock::now() - last_news_ > max_outage) return;
        transport_ = dial_(*this);
        expect_news();
    }

    void handle_open() override {
        boost::json::object request{{"game", options_.game},
                                    {"queue", options_.queue},
                                    {"token", options_.token},
                                    {"key", key_},
                                    {"isRetry", std::exchange(has_asked_, true)}};
        if (options_.party)
            request["party"] = {{"code", options_.party->code}, {"size", options_.party->size}};
        boost::json::object& texts = request["options"].emplace_object();
        for (const auto& [name, value] : options_.options) texts[name] = value;
        transport_->send(boost::json::serialize(request));
    }

    void handle_message(std::string_view bytes) override {
        expect_news();
        std::optional<QueueProgress> progress;
        try {
            const boost::json::object news = boost::json::parse(bytes).as_object();
            if (const auto* room = news.if_contains("room")) room_ = room->as_string();
            if (const auto* given = news.if_contains("progress")) progress = progress_in(*given);
        } catch (const std::exception&) {
            return handle_close({CloseCode::malformed_message, "its answer is not a queue's"});
        }
        if (!room_.empty()) return hang_up({});
        if (!progress) return;
        last_news_ = Clock::now();
        has_had_news_ = true;
        if (options_.on_progress) options_.on_progress(*progress);
    }

    void handle_close(Closure closure) override {
        hang_up(closure);
        // A first request that was turned down has left no ticket behind.
        const bool is_refusal =
            !has_had_news_ && !failure_ && (!has_asked_ || closure.code >= CloseCode::unavailable);
        failure_ = std::move(closure);
        // At random, so that a dead gateway's players do not all come back at once.
        if (!is_refusal && is_temporary(failure_->code))
            after(std::chrono::milliseconds{random_() % max_retry_ms}, [this] { connect(); });
    }

    static QueueProgress progress_in(const boost::json::value& given) {
        return {std::chrono::milliseconds{given.at("waitedMs").to_number<std::uint32_t>()},
                given.at("waiting").to_number<std::size_t>(), given.at("gap").to_number<double>(),
                given.at("missing").to_number<std::size_t>()};
    }

    void hang_up(const Closure& closure) {
        timer_.expires_at(boost::asio::steady_timer::time_point::max());
        if (transport_) std::exchange(transport_, nullptr)->close(closure);
    }

    void expect_news() {
        after(max_silence, [this] { handle_close({CloseCode::timed_out, "no answer in time"}); });
    }

    /// Replaces the previous action, even if that is due already.
    void after(Duration delay, std::function<void()> action) {
        timer_.expires_after(delay);
        timer_.async_wait([this, due = timer_.expiry(), action = std::move(action)](const auto& /*error*/) {
            if (timer_.expiry() == due) action();
        });
    }

    const FindMatchOptions& options_;
    std::string authority_;
    boost::asio::io_context io_;
    boost::asio::steady_timer timer_{io_};
    std::random_device random_;
    Dialer dial_;
    std::shared_ptr<Transport> transport_;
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
