#include "clients/lobby/queue_core.hpp"

#include <tickwire/schema.hpp>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <algorithm>
#include <random>
#include <stdexcept>

namespace tickwire {
namespace {

/// An answer of a later version of the protocol may have neither.
struct QueueAnswer {
    std::optional<QueueProgress> progress;
    std::optional<std::string> room;
};

QueueProgress progress_in(const boost::json::value& given) {
    return {std::chrono::milliseconds{given.at("waitedMs").to_number<std::uint32_t>()},
            given.at("waiting").to_number<std::uint32_t>(), given.at("gap").to_number<double>(),
            given.at("missing").to_number<std::uint32_t>()};
}

QueueAnswer parse_queue_answer(std::string_view text) try {
    const boost::json::value parsed = boost::json::parse(text);
    QueueAnswer answer;
    if (const auto* progress = parsed.as_object().if_contains("progress"))
        answer.progress = progress_in(*progress);
    if (const auto* room = parsed.as_object().if_contains("room")) answer.room.emplace(room->as_string());
    return answer;
} catch (const std::exception&) {
    throw std::runtime_error("its answer is not a queue's");
}

}  // namespace

std::string QueueCore::random_key() {
    constexpr std::size_t length = 24;
    std::random_device random;
    std::uniform_int_distribution<int> letter{'a', 'z'};
    std::string key(length, 0);
    std::ranges::generate(key, [&] { return static_cast<char>(letter(random)); });
    return key;
}

QueueCore::QueueCore(FindMatchOptions options, std::string key)
    : LobbyCore({.first_answer = max_silence,
                 .max_silence = max_silence,
                 .max_retry_delay = max_retry_delay,
                 .max_outage = max_outage}),
      options_(std::move(options)),
      key_(std::move(key)) {}

std::optional<ClientOptions> QueueCore::match() const {
    if (room_.empty()) return std::nullopt;
    return ClientOptions{.game = options_.game,
                         .room = room_,
                         .token = options_.token,
                         .reservation = key_,
                         .token_source = options_.token_source,
                         .must_exist = true};
}

std::string QueueCore::next_request() {
    boost::json::object request{{"game", options_.game},
                                {"queue", options_.queue},
                                {"token", options_.token},
                                {"key", key_},
                                {"isRetry", std::exchange(has_asked_, true)}};
    if (options_.party) request["party"] = {{"code", options_.party->code}, {"size", options_.party->size}};
    boost::json::object& texts = request["options"].emplace_object();
    for (const auto& [name, value] : options_.options) texts[name] = value;
    return boost::json::serialize(request);
}

void QueueCore::handle_answer(std::string_view bytes) {
    QueueAnswer answer = parse_queue_answer(bytes);
    if (answer.room) {
        if (!is_valid_name(*answer.room)) throw std::runtime_error("its match names no valid room");
        room_ = *std::move(answer.room);
        leave();
    } else if (answer.progress) {
        progress_ = answer.progress;
    }
}

bool QueueCore::retries_first_failure(CloseCode code) const {
    // A request that was never made, or was turned down, has left no ticket behind.
    return has_asked_ && code < CloseCode::unavailable;
}

}  // namespace tickwire
