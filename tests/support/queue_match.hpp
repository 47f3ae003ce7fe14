#pragma once

#include "services/gateway/matchmaking/queue_clients.hpp"
#include "tests/support/match.hpp"

#include <tickwire/v1/queue.pb.h>

#include <google/protobuf/util/json_util.h>

namespace tickwire::testing {

/// A Match whose gateways serve /queue too. A token is "SUB" or "SUB:RATING".
class QueueMatch : public Match {
public:
    /// Waits as `findMatch` does.
    struct Seeker {
        /// Closes the connection on purpose.
        void cancel() {
            closure = Closure{};
            if (socket != nullptr) socket->hang_up();
        }
        [[nodiscard]] bool is_waiting() const { return room.empty() && !closure; }
        [[nodiscard]] ClientOptions seat() const {
            return {.game = wish.game(),
                    .room = room,
                    .token = wish.token(),
                    .reservation = wish.key(),
                    .must_exist = true};
        }

        v1::FindMatch wish;
        TimePoint last_news;
        std::vector<v1::QueueProgress> progress;
        std::string room;
        /// Why it has given up.
        std::optional<Closure> closure;
        /// The latest connection, and its gateway.
        VirtualSocket* socket = nullptr;
        std::size_t gateway = 0;
    };

    explicit QueueMatch(const GameDefinition& game, std::uint32_t seed = 1)
        : Match(game, {.seed = seed, .verify_token = verify}), game_name_(game.name) {
        serve_queue();
        advance_queues();
    }

    /// Fills in the game and the key. Each connection goes to the next live gateway in turn.
    Seeker& seek(const std::string& token, v1::FindMatch wish = {}) {
        if (wish.game().empty()) wish.set_game(game_name_);
        if (wish.key().empty()) wish.set_key("key-of-seeker-no-" + std::to_string(seekers_.size()));
        wish.set_token(token);
        Seeker& seeker = seekers_.emplace_back(Seeker{std::move(wish), now()});
        dial(seeker);
        return seeker;
    }

    /// A socket on which the test itself speaks.
    VirtualSocket& connect_to_queue(std::size_t gateway = 0) {
        return queue_sockets_.emplace_back(agenda(), fronts_.at(gateway).clients, Link{.latency = latency});
    }

    void add_gateway() {
        Match::add_gateway();
        serve_queue();
    }

    void crash_gateway(std::size_t index) {
        Match::crash_gateway(index);
        Front& front = fronts_.at(index);
        front.is_dead = front.port.is_cut = front.port.is_paused = true;
        for (Seeker& seeker : seekers_) {
            if (seeker.gateway == index && seeker.is_waiting()) seeker.socket->reset();
        }
    }

    void isolate_gateway(std::size_t index, bool is_isolated) {
        Match::isolate_gateway(index, is_isolated);
        fronts_.at(index).port.is_cut = is_isolated || fronts_.at(index).is_dead;
    }

    [[nodiscard]] std::deque<Seeker>& seekers() { return seekers_; }
    [[nodiscard]] QueueClients& queue_clients(std::size_t gateway) { return fronts_.at(gateway).clients; }

private:
    static constexpr Duration latency = std::chrono::milliseconds{10};
    static constexpr Duration retry_delay = std::chrono::milliseconds{500};
    static constexpr Duration max_outage = std::chrono::seconds{30};

    struct Front {
        Front(VirtualBus::Port& through, Gateway& gateway, std::uint64_t id)
            : port(through), clients(port, gateway, {.id = id, .verify_token = verify}) {}

        VirtualBus::Port& port;
        QueueClients clients;
        bool is_dead = false;
    };

    static TokenResult verify(std::string_view token) {
        const std::size_t colon = token.find(':');
        Claims claims{{"sub", std::string{token.substr(0, colon)}}};
        if (colon != std::string_view::npos) claims["rating"] = token.substr(colon + 1);
        return VerifiedToken{claims};
    }

    void serve_queue() { fronts_.emplace_back(bus().connect(), gateway(fronts_.size()), fronts_.size() + 1); }

    void advance_queues() {
        for (Front& front : fronts_) {
            if (!front.is_dead) front.clients.advance(now());
        }
        agenda().at(now() + Gateway::advance_interval, [this] { advance_queues(); });
    }

    void dial(Seeker& seeker) {
        do seeker.gateway = dials_++ % fronts_.size();
        while (fronts_[seeker.gateway].is_dead);
        VirtualSocket& socket = connect_to_queue(seeker.gateway);
        seeker.socket = &socket;
        socket.on_message = [this, &seeker](const std::string& text) { handle_news(seeker, text); };
        socket.on_close = [this, &seeker, &socket](const Closure& closure) {
            if (!std::exchange(socket.on_message, nullptr)) return;
            if (is_temporary(closure.code)) return retry(seeker, closure);
            seeker.closure = closure;
        };
        std::string text;
        std::ignore = google::protobuf::util::MessageToJsonString(seeker.wish, &text);
        socket.write(text);
        seeker.wish.set_is_retry(true);
    }

    void retry(Seeker& seeker, const Closure& closure) {
        agenda().at(now() + retry_delay, [this, &seeker, closure] {
            if (!seeker.is_waiting()) return;
            now() - seeker.last_news > max_outage ? void(seeker.closure = closure) : dial(seeker);
        });
    }

    void handle_news(Seeker& seeker, const std::string& text) {
        v1::QueueNews news;
        if (!google::protobuf::util::JsonStringToMessage(text, &news).ok()) throw std::logic_error(text);
        seeker.last_news = now();
        seeker.room = news.room();
        news.has_progress() ? seeker.progress.push_back(news.progress()) : seeker.socket->hang_up();
    }

    std::string game_name_;
    std::size_t dials_ = 0;
    std::deque<Front> fronts_;
    std::deque<Seeker> seekers_;
    std::deque<VirtualSocket> queue_sockets_;
};

}  // namespace tickwire::testing
