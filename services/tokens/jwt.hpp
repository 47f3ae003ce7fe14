#pragma once

#include "services/tokens/key_set.hpp"
#include "services/tokens/verified_token.hpp"

#include <chrono>
#include <span>

/// JSON Web Tokens, signed with a secret (HS256) or by an issuer (RS256 and ES256).
namespace tickwire::jwt {

using WallTime = std::chrono::system_clock::time_point;

inline constexpr std::size_t max_token_bytes = 4096;
/// The size of the hash. A shorter secret is easier to brute-force than a signature is to forge.
inline constexpr std::size_t advised_secret_bytes = 32;
/// By how much the signer's clock may differ from ours.
inline constexpr std::chrono::seconds leeway{5};

/// A sign-in service. Its tokens are players' tokens, whatever their 'role' says.
struct Issuer {
    /// What 'iss' must be. Not empty.
    std::string name;
    /// 'aud' must name one of these.
    std::vector<std::string> audiences;
    std::shared_ptr<const KeySet> keys;
};

/// Adds "exp" to the claims, which all become strings. Throws std::invalid_argument if the secret is empty or
/// a claim is not UTF-8.
[[nodiscard]] std::string sign(const Claims& claims, WallTime expiry, std::string_view secret);

/// Accepts a token that is signed with any of the secrets, or by the issuer if there is one.
[[nodiscard]] TokenResult verify(std::string_view token, std::span<const std::string> secrets, WallTime now,
                                 const Issuer* issuer = nullptr);

/// Whether the token claims to be the issuer's, and a newer key set might verify it.
[[nodiscard]] bool lacks_key(std::string_view token, const Issuer& issuer);

}  // namespace tickwire::jwt
