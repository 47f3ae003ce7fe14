#pragma once

#include "services/tokens/verified_token.hpp"

#include <chrono>
#include <span>

/// JSON Web Tokens, signed with HS256.
namespace tickwire::jwt {

using WallTime = std::chrono::system_clock::time_point;

inline constexpr std::size_t max_token_bytes = 4096;
/// The size of the hash. A shorter secret is easier to brute-force than a signature is to forge.
inline constexpr std::size_t advised_secret_bytes = 32;
/// By how much the signer's clock may differ from ours.
inline constexpr std::chrono::seconds leeway{5};

/// Adds "exp" to the claims, which all become strings. Throws std::invalid_argument if the secret is empty or
/// a claim is not UTF-8.
[[nodiscard]] std::string sign(const Claims& claims, WallTime expiry, std::string_view secret);

/// Accepts a token that is signed with any of the secrets.
[[nodiscard]] TokenResult verify(std::string_view token, std::span<const std::string> secrets, WallTime now);

}  // namespace tickwire::jwt
