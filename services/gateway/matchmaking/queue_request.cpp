#include "services/gateway/matchmaking/queue_request.hpp"

#include "proto/model/detail.hpp"
#include "proto/model/room_texts.hpp"
#include "services/bus/room_command.hpp"
#include "services/gateway/authorization.hpp"

#include <tickwire/schema.hpp>

#include <google/protobuf/util/json_util.h>

namespace tickwire {
namespace {

/// Room for the longest token, and for options whose every byte is escaped.
constexpr std::size_t max_find_match_bytes = std::size_t{16} * 1024;

std::optional<Closure> check_find_match(const v1::FindMatch& wish) {
    const auto bad_name = [](const char* what) {
        return Closure{CloseCode::invalid_name, std::string{"bad "} + what + ": " + name_rule};
    };
    if (!is_valid_name(wish.game())) return bad_name("game name");
    if (!wish.queue().empty() && !is_valid_name(wish.queue())) return bad_name("queue name");
    if (wish.has_party() && !is_valid_name(wish.party().code())) return bad_name("party code");
    if (wish.has_party() && wish.party().size() == 0)
        return Closure{CloseCode::malformed_message, "a party needs its size"};
    if (wish.key().empty()) return Closure{CloseCode::malformed_message, "a ticket needs a key"};
    if (const auto error = check_ticket_options(to_text_map(wish.options())))
        return Closure{CloseCode::malformed_message, error->message};
    return std::nullopt;
}

}  // namespace

std::variant<v1::FindMatch, Closure> parse_find_match(std::string_view text) {
    if (text.size() > max_find_match_bytes)
        return Closure{CloseCode::message_too_large, "a request for a match has at most 16 KiB"};
    v1::FindMatch wish;
    google::protobuf::util::JsonParseOptions options;
    options.ignore_unknown_fields = true;
    if (!google::protobuf::util::JsonStringToMessage(std::string{text}, &wish, options).ok())
        return Closure{CloseCode::malformed_message, "the message is not a tickwire.v1.FindMatch as JSON"};
    if (auto flaw = check_find_match(wish)) return *std::move(flaw);
    return wish;
}

std::variant<v1::QueueRequest, Closure> authorize_wait(const v1::FindMatch& wish, const VerifyToken& verify) {
    // Whoever waits must be able to join afterwards.
    v1::Join join;
    join.set_game(wish.game());
    join.set_token(wish.token());
    Claims claims;
    if (auto refusal = authorize(join, verify, claims)) return *std::move(refusal);
    if (claims.contains("room")) return Closure{CloseCode::unauthorized, "the token is for one room"};
    v1::Reservation seat;
    seat.set_key(wish.key());
    if (claims.contains("sub")) seat.set_sub(claims.at("sub"));
    if (auto flaw = check_reservation(seat)) return *std::move(flaw);

    v1::QueueRequest request;
    request.set_queue(wish.queue());
    request.set_key(wish.key());
    v1::QueueRequest::Enter& enter = *request.mutable_enter();
    *enter.mutable_party() = wish.party();
    *enter.mutable_options() = wish.options();
    enter.mutable_claims()->insert(claims.begin(), claims.end());
    return request;
}

std::string to_json(const v1::QueueNews& news) {
    google::protobuf::util::JsonPrintOptions options;
    options.always_print_primitive_fields = true;
    std::string text;
    std::ignore = google::protobuf::util::MessageToJsonString(news, &text, options);
    return text;
}

}  // namespace tickwire
