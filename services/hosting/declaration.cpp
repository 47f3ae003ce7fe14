#include "services/hosting/declaration.hpp"

#include "proto/mapping/mapping.hpp"
#include "proto/model/detail.hpp"
#include "proto/model/room_texts.hpp"
#include "proto/rules/history.hpp"
#include "services/gateway/service.hpp"
#include "services/simulation/matchmaking/queue_rules.hpp"

#include <algorithm>

namespace tickwire {
namespace {

constexpr Duration max_grace_or_linger = std::chrono::hours{1};

/// Empty if the host is authorized.
std::string authorization_error(const v1::Declaration& declaration, const VerifyToken& verify,
                                bool is_local) {
    if (!verify)
        return is_local ? ""
                        : "to host from elsewhere, give the server a --secret or --host-secret, and the host "
                          "a token";
    const TokenResult result = verify(declaration.token());
    if (const auto* error = std::get_if<Error>(&result)) return error->message;
    const VerifiedToken& verified = std::get<VerifiedToken>(result);
    if (verified.has_expired) return "the token has expired";
    if (verified.role != VerifiedToken::Role::host) return "the token's role is not host";
    if (!verified.allows_game(declaration.game())) return "the token is for another game";
    if (verified.claims.contains("room")) return "a host's token cannot be for one room";
    return "";
}

/// Clamps to just above the limit, so that a number too large for an int is still refused as a rate.
int rate_or(std::uint32_t declared, int by_default) {
    return declared == 0 ? by_default : static_cast<int>(std::min(declared, Rates::max_tick_rate + 1U));
}

QueueDefinition queue_in(const v1::QueueDeclaration& declared) {
    QueueDefinition queue{.name = declared.name(), .room_options = to_text_map(declared.room_options())};
    if (!declared.teams().empty()) queue.teams.assign(declared.teams().begin(), declared.teams().end());
    if (declared.has_team_size()) queue.team_size = declared.team_size();
    if (declared.has_gap()) queue.gap = declared.gap();
    if (declared.has_gap_per_second()) queue.gap_per_second = declared.gap_per_second();
    if (declared.has_max_gap()) queue.max_gap = declared.max_gap();
    if (declared.has_rating_claim()) queue.rating_claim = declared.rating_claim();
    if (declared.has_default_rating()) queue.default_rating = declared.default_rating();
    if (declared.has_seat_wait_ms()) queue.seat_wait = std::chrono::milliseconds{declared.seat_wait_ms()};
    return queue;
}

HostedGame game_in(const v1::Declaration& declaration) {
    HostedGame game{.definition = {.name = declaration.game(), .schema = from_proto(declaration.schema())},
                    .admits = declaration.admits(),
                    .revision = std::min(declaration.revision(), host_revision)};
    game.rates = {rate_or(declaration.tick_rate(), game.rates.tick_rate),
                  rate_or(declaration.send_every(), game.rates.send_every)};
    if (declaration.capacity() != 0) game.definition.capacity = declaration.capacity();
    if (declaration.has_grace_ms()) game.definition.grace = std::chrono::milliseconds{declaration.grace_ms()};
    game.definition.linger = std::chrono::milliseconds{declaration.linger_ms()};
    game.definition.max_rewind = std::chrono::milliseconds{declaration.max_rewind_ms()};
    game.definition.one_seat_per_sub = declaration.one_seat_per_sub();
    game.definition.persistent = declaration.persistent();
    game.definition.clients_create_rooms = !declaration.forbids_client_rooms();
    for (const v1::QueueDeclaration& queue : declaration.queues()) {
        game.definition.queues.push_back(queue_in(queue));
        if (queue.rates()) game.queues.rated.insert(queue.name());
        if (queue.groups()) game.queues.grouped.insert(queue.name());
    }
    return game;
}

}  // namespace

std::variant<HostedGame, Closure> read_declaration(const v1::Declaration& declaration,
                                                   const VerifyToken& verify, bool is_local) {
    if (declaration.protocol_version() != protocol_version)
        return unsupported_version(declaration.protocol_version());
    if (std::string error = authorization_error(declaration, verify, is_local); !error.empty())
        return Closure{CloseCode::unauthorized, std::move(error)};
    if (!is_valid_name(declaration.game()))
        return Closure{CloseCode::invalid_name, std::string{"bad game name: "} + name_rule};

    HostedGame game = game_in(declaration);
    if (const auto error = check(game.definition.schema))
        return Closure{CloseCode::malformed_message, error->message};
    if (const auto error = check_queues(game.definition))
        return Closure{CloseCode::malformed_message, error->message};
    if (!game.rates.is_valid()) {
        return Closure{CloseCode::malformed_message, "tick_rate may be at most " +
                                                         std::to_string(Rates::max_tick_rate) +
                                                         ", and send_every at most the tick_rate"};
    }
    if (std::max(game.definition.grace, game.definition.linger) > max_grace_or_linger)
        return Closure{CloseCode::malformed_message,
                       "grace_ms and linger_ms may be at most an hour, which is 3600000"};
    if (game.definition.persistent && game.revision < saving_revision)
        return Closure{CloseCode::malformed_message,
                       "a persistent game needs revision 2, in which rooms are saved"};
    if (game.definition.max_rewind > History::max_reach)
        return Closure{CloseCode::malformed_message, "max_rewind_ms may be at most 10000"};
    return game;
}

}  // namespace tickwire
