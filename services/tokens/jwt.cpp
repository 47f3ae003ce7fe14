#include "services/tokens/jwt.hpp"

#include <jwt.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>
#include <stdexcept>

namespace tickwire::jwt {
namespace {

namespace json = boost::json;

using Handle = std::unique_ptr<jwt_t, decltype(&jwt_free)>;
using Text = std::unique_ptr<char, decltype(&std::free)>;

/// A time in the year 5138. A larger claim was surely meant as milliseconds, and would never expire.
constexpr double max_seconds = 1e11;

const unsigned char* bytes_of(std::string_view secret) {
    return reinterpret_cast<const unsigned char*>(secret.data());
}

/// libjwt reads only up to a null byte, and its base64 decoder is lenient.
bool has_compact_form(std::string_view token) {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";
    return token.find_first_not_of(alphabet) == std::string_view::npos && std::ranges::count(token, '.') == 2;
}

/// Null on failure. With an empty secret, the signature is not verified.
Handle decode(const std::string& token, std::string_view secret) {
    jwt_t* decoded = nullptr;
    const int error = jwt_decode(&decoded, token.c_str(), secret.empty() ? nullptr : bytes_of(secret),
                                 static_cast<int>(secret.size()));
    return {error == 0 ? decoded : nullptr, jwt_free};
}

bool names_hs256(const Handle& token) {
    const char* algorithm = jwt_get_header(token.get(), "alg");
    return algorithm != nullptr && std::string_view{algorithm} == "HS256";
}

bool is_signed_with(const std::string& token, std::string_view secret) {
    const Handle verified = decode(token, secret);
    return verified && jwt_get_alg(verified.get()) == JWT_ALG_HS256;
}

/// Null if the payload is nested too deeply.
json::value payload_of(const Handle& token) {
    const Text text{jwt_get_grants_json(token.get(), nullptr), std::free};
    json::error_code ignored;
    return text ? json::parse(text.get(), ignored) : json::value{};
}

std::optional<double> seconds_in(const json::value& claim) {
    if (!claim.is_number() || claim.to_number<double>() > max_seconds) return std::nullopt;
    return claim.to_number<double>();
}

std::optional<Error> check_types(const json::object& payload) {
    for (const std::string name : {"sub", "exp"}) {
        if (!payload.contains(name)) return Error{"the token has no '" + name + "'"};
    }
    for (const std::string name : {"sub", "game", "room", "role"}) {
        const json::value* claim = payload.if_contains(name);
        if (claim != nullptr && (!claim->is_string() || claim->get_string().empty()))
            return Error{"the token's '" + name + "' must be a string that is not empty"};
    }
    for (const std::string name : {"exp", "nbf"}) {
        const json::value* claim = payload.if_contains(name);
        if (claim != nullptr && !seconds_in(*claim))
            return Error{"the token's '" + name + "' must be a number of seconds since 1970"};
    }
    return std::nullopt;
}

std::optional<VerifiedToken::Role> role_in(const json::object& payload) {
    const json::value* role = payload.if_contains("role");
    if (role == nullptr || role->get_string() == "player") return VerifiedToken::Role::player;
    if (role->get_string() == "spectator") return VerifiedToken::Role::spectator;
    if (role->get_string() == "host") return VerifiedToken::Role::host;
    return std::nullopt;
}

TokenResult check_claims(const json::object& payload, WallTime now) {
    if (auto error = check_types(payload)) return *std::move(error);
    const auto role = role_in(payload);
    if (!role) return Error{"the token's 'role' must be player, spectator or host"};

    using Seconds = std::chrono::duration<double>;
    const auto time_of = [&](const char* name) { return Seconds{payload.at(name).to_number<double>()}; };
    const Seconds present = now.time_since_epoch();
    if (payload.contains("nbf") && present + leeway < time_of("nbf"))
        return Error{"the token is not valid yet"};

    VerifiedToken verified{.role = *role, .has_expired = present - leeway >= time_of("exp")};
    for (const auto& [name, value] : payload)
        verified.claims.emplace(name,
                                value.is_string() ? std::string{value.get_string()} : json::serialize(value));
    return verified;
}

}  // namespace

std::string sign(const Claims& claims, WallTime expiry, std::string_view secret) {
    json::object payload;
    for (const auto& [name, value] : claims) payload[name] = value;
    payload["exp"] = std::chrono::floor<std::chrono::seconds>(expiry.time_since_epoch()).count();

    jwt_t* made = nullptr;
    if (jwt_new(&made) != 0) throw std::bad_alloc{};
    const Handle token{made, jwt_free};
    if (jwt_add_grants_json(made, json::serialize(payload).c_str()) != 0)
        throw std::invalid_argument("a token's claims must be UTF-8");
    if (jwt_set_alg(made, JWT_ALG_HS256, bytes_of(secret), static_cast<int>(secret.size())) != 0)
        throw std::invalid_argument("a token cannot be signed without a secret");
    const Text text{jwt_encode_str(made), std::free};
    if (!text) throw std::bad_alloc{};
    return text.get();
}

TokenResult verify(std::string_view token, std::span<const std::string> secrets, WallTime now) {
    if (token.empty()) return Error{"this server needs a token"};
    if (token.size() > max_token_bytes)
        return Error{"the token is longer than " + std::to_string(max_token_bytes) + " bytes"};

    // libjwt would verify by whichever algorithm the token names, so the algorithm is checked first.
    const std::string text{token};
    const Handle decoded = has_compact_form(token) ? decode(text, {}) : Handle{nullptr, jwt_free};
    if (!decoded) return Error{"the token is not a JSON Web Token"};
    if (!names_hs256(decoded)) return Error{"the token must be signed with HS256"};
    if (std::ranges::none_of(secrets, std::bind_front(is_signed_with, std::cref(text))))
        return Error{"the token's signature is wrong"};

    const json::value payload = payload_of(decoded);
    if (!payload.is_object()) return Error{"the token's payload must be an object, at most 32 levels deep"};
    return check_claims(payload.get_object(), now);
}

}  // namespace tickwire::jwt
