#include "services/console/credentials.hpp"

#include <openssl/crypto.h>

#include <algorithm>
#include <random>

namespace tickwire {

std::string make_console_key() {
    constexpr std::string_view digits = "0123456789abcdef";
    std::random_device source{"/dev/urandom"};
    std::string key(48, 0);
    std::ranges::generate(key, [&] { return digits[source() % digits.size()]; });
    return key;
}

CheckCredential require_key(std::string key) {
    return [expected = std::move(key)](std::string_view given) -> std::optional<Error> {
        if (given.size() == expected.size() &&
            CRYPTO_memcmp(given.data(), expected.data(), given.size()) == 0)
            return std::nullopt;
        return Error{"this server needs the key in the address that it printed when it last started"};
    };
}

CheckCredential require_admin_token(VerifyToken verify) {
    return [verify_token = std::move(verify)](std::string_view token) -> std::optional<Error> {
        if (token.empty()) return Error{"this server needs a token from: tickwire token --role admin"};
        const TokenResult result = verify_token(token);
        if (const auto* error = std::get_if<Error>(&result)) return *error;
        const auto& verified = std::get<VerifiedToken>(result);
        if (verified.claims.contains("iss"))
            return Error{"a token with an 'iss' is a sign-in service's, and cannot be an admin's"};
        if (verified.role != VerifiedToken::Role::admin) return Error{"the token's role is not admin"};
        if (verified.has_expired) return Error{"the token has expired"};
        if (verified.claims.contains("game") || verified.claims.contains("room"))
            return Error{"an admin's token cannot be for one game or room"};
        return std::nullopt;
    };
}

}  // namespace tickwire
