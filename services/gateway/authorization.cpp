#include "services/gateway/authorization.hpp"

#include <utility>

namespace tickwire {
namespace {

/// Null if the token allows the Join.
const char* why_forbidden(const v1::Join& join, const VerifiedToken& verified) {
    // An expired token may still resume: the room gives such a Join only the seat that its resume token
    // names.
    const bool asks_for_own_seat = join.has_resume() && !join.spectator();
    if (verified.has_expired && !asks_for_own_seat) return "the token has expired";
    if (verified.role == VerifiedToken::Role::host) return "a host's token cannot join rooms";
    if (verified.role == VerifiedToken::Role::admin || verified.role == VerifiedToken::Role::backend)
        return "to join a room, the token's 'role' must be player or spectator";
    if (verified.role == VerifiedToken::Role::spectator && !join.spectator())
        return "the token is only for watching";
    if (!verified.allows_game(join.game())) return "the token is for another game";
    if (!join.room().empty() && !verified.allows_room(join.room())) return "the token is for another room";
    return nullptr;
}

}  // namespace

std::optional<Closure> authorize(v1::Join& join, const VerifyToken& verify, Claims& claims) {
    const std::string token = std::exchange(*join.mutable_token(), {});
    if (!verify) return std::nullopt;

    TokenResult result = verify(token);
    if (const auto* error = std::get_if<Error>(&result))
        return Closure{CloseCode::unauthorized, error->message};
    VerifiedToken& verified = std::get<VerifiedToken>(result);
    if (const char* reason = why_forbidden(join, verified)) return Closure{CloseCode::unauthorized, reason};

    claims = std::move(verified.claims);
    if (const auto room = claims.find("room"); room != claims.end()) join.set_room(room->second);
    return std::nullopt;
}

}  // namespace tickwire
