#pragma once

#include <tickwire/error.hpp>

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>

namespace tickwire {

/// By name. Those that are not strings are given as JSON.
using Claims = std::map<std::string, std::string>;

/// What a token says, once its signature has been verified.
struct VerifiedToken {
    enum class Role { player, spectator, host };

    Claims claims;
    Role role = Role::player;
    /// It is then good only for getting a seat back.
    bool has_expired = false;

    /// Whether it names this game or room, or names none.
    [[nodiscard]] bool allows_game(std::string_view game) const { return allows("game", game); }
    [[nodiscard]] bool allows_room(std::string_view room) const { return allows("room", room); }

private:
    [[nodiscard]] bool allows(const std::string& claim, std::string_view name) const {
        const auto found = claims.find(claim);
        return found == claims.end() || found->second == name;
    }
};

/// The error is fit to show to whoever sent the token, and quotes none of it.
using TokenResult = std::variant<VerifiedToken, Error>;

/// Knows the secrets and the time of day, so that its callers need neither. Any thread may call it.
using VerifyToken = std::function<TokenResult(std::string_view token)>;

}  // namespace tickwire
