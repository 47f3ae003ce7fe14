#include "services/gateway/authorization.hpp"

#include <utility>

namespace tickwire {
namespace {

/// Null if there is none.
const char* objection_to(const v1::Join& join, const Pass& pass) {
    // The room gives such a Join the seat that its resume token names, or nothing.
    const bool asks_for_own_seat = join.has_resume() && !join.spectator();
    if (pass.has_expired && !asks_for_own_seat) return "the token has expired";
    if (pass.role == Pass::Role::host) return "a host's token cannot join rooms";
    if (pass.role == Pass::Role::spectator && !join.spectator()) return "the token is only for watching";
    if (!pass.allows_game(join.game())) return "the token is for another game";
    if (!join.room().empty() && !pass.allows_room(join.room())) return "the token is for another room";
    return nullptr;
}

}  // namespace

std::optional<Closure> authorize(v1::Join& join, const VerifyToken& verify, Claims& claims) {
    const std::string token = std::exchange(*join.mutable_token(), {});
    if (!verify) return std::nullopt;

    Verdict verdict = verify(token);
    if (const auto* error = std::get_if<Error>(&verdict))
        return Closure{CloseCode::unauthorized, error->message};
    Pass& pass = std::get<Pass>(verdict);
    if (const char* objection = objection_to(join, pass)) return Closure{CloseCode::unauthorized, objection};

    claims = std::move(pass.claims);
    if (const auto room = claims.find("room"); room != claims.end()) join.set_room(room->second);
    return std::nullopt;
}

}  // namespace tickwire
