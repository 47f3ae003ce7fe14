#pragma once

#include <tickwire/error.hpp>
#include <tickwire/time.hpp>

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>

namespace tickwire {

/// A token's claims by name. A value that is not a string is given as JSON.
using Claims = std::map<std::string, std::string>;

/// What a token says, once its signature has been verified.
struct VerifiedToken {
    enum class Role { player, spectator, host, backend, admin };

    Claims claims;
    Role role = Role::player;
    /// An expired token can only resume a seat.
    bool has_expired = false;

    /// Whether the token names this game or room, or names none.
    [[nodiscard]] bool allows_game(std::string_view game) const { return allows("game", game); }
    [[nodiscard]] bool allows_room(std::string_view room) const { return allows("room", room); }

private:
    [[nodiscard]] bool allows(const std::string& claim, std::string_view name) const {
        const auto found = claims.find(claim);
        return found == claims.end() || found->second == name;
    }
};

/// The error is safe to show to the token's sender, and quotes no part of the token.
using TokenResult = std::variant<VerifiedToken, Error>;

/// Holds the secrets and reads the wall clock, so that its callers need neither. Thread-safe.
using VerifyToken = std::function<TokenResult(std::string_view token)>;

enum class KeyStatus {
    /// The token can be judged now.
    settled,
    /// The token names an unknown key, and the issuer's keys are being fetched. Ask again shortly.
    pending,
    /// The token names an unknown key, and the fetch has failed.
    unavailable,
};

inline constexpr const char* keys_unavailable_reason =
    "the server cannot fetch the keys of the token's issuer";

/// Is asked before `VerifyToken`, with the time at which the token arrived. It never blocks, and no token is
/// `pending` for longer than `KeyCache::max_wait`. Thread-safe.
using FindKey = std::function<KeyStatus(std::string_view token, TimePoint since)>;

}  // namespace tickwire
