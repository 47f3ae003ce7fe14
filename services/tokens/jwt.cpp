#include "services/tokens/jwt.hpp"

#include "services/tokens/claims_json.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <algorithm>
#include <optional>
#include <stdexcept>

namespace tickwire::jwt {
namespace {

namespace json = boost::json;

/// Past the year 9999, which some libraries write for "never". A larger claim was surely meant as
/// milliseconds, and would never expire.
constexpr double max_seconds = 1e12;

/// What a token says, before anything has been verified.
struct Unverified {
    std::string algorithm;
    std::string key_id;
    /// Null if it is not JSON.
    json::value payload;
};

/// Empty if the member is missing or is not a string.
std::string_view text_in(const json::value& object, std::string_view name) {
    const json::value* member = object.is_object() ? object.get_object().if_contains(name) : nullptr;
    return member != nullptr && member->is_string() ? member->get_string().subview() : json::string_view{};
}

/// The header's 'typ' is ignored, as RFC 7519 says, and so are the keys and URLs that a header may offer.
std::variant<Unverified, Error> decode(std::string_view token) {
    if (token.empty()) return Error{"this server needs a token"};
    if (token.size() > max_token_bytes)
        return Error{"the token is longer than " + std::to_string(max_token_bytes) + " bytes"};
    const std::optional<jws::Parts> parts = jws::split(token);
    json::error_code ignored;
    const json::value header = parts ? json::parse(parts->header, ignored) : json::value{};
    if (text_in(header, "alg").empty()) return Error{"the token is not a JSON Web Token"};
    if (header.get_object().contains("crit"))
        return Error{"the token's 'crit' demands an extension, and this server supports none"};
    return Unverified{std::string{text_in(header, "alg")}, std::string{text_in(header, "kid")},
                      parse_claims_json(parts->payload)};
}

bool has_public_key_algorithm(const Unverified& token) {
    return token.algorithm == "RS256" || token.algorithm == "ES256";
}

bool is_signed_by_any(std::string_view token, const std::vector<jws::Key>& keys) {
    return std::ranges::any_of(keys, [token](const jws::Key& key) { return key.has_signed(token); });
}

std::vector<jws::Key> keys_from(std::span<const std::string> secrets) {
    std::vector<jws::Key> keys;
    for (const std::string& secret : secrets) {
        if (auto key = jws::Key::from_secret(secret)) keys.push_back(*std::move(key));
    }
    return keys;
}

/// One provider signs for many projects with the same keys, so its signature alone proves little.
std::optional<Error> check_issuer_and_audience(const json::value& payload, const Issuer& issuer) {
    if (text_in(payload, "iss") != issuer.name)
        return Error{"the token's 'iss' is not this server's --issuer"};
    const auto is_ours = [&issuer](const json::value& audience) {
        return audience.is_string() &&
               std::ranges::count(issuer.audiences, std::string{audience.get_string()}) > 0;
    };
    const json::value* audience = payload.get_object().if_contains("aud");
    if (audience != nullptr &&
        (audience->is_array() ? std::ranges::any_of(audience->get_array(), is_ours) : is_ours(*audience)))
        return std::nullopt;
    return Error{"the token's 'aud' does not name this server's --audience"};
}

std::optional<double> seconds_in(const json::value& claim) {
    if (!claim.is_number() || claim.to_number<double>() > max_seconds) return std::nullopt;
    return claim.to_number<double>();
}

std::optional<Error> check_types(const json::object& payload) {
    for (const std::string name : {"sub", "exp"}) {
        if (!payload.contains(name)) return Error{"the token has no '" + name + "'"};
    }
    for (const std::string name : {"sub", "game", "room"}) {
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
    if (role == nullptr || *role == "player") return VerifiedToken::Role::player;
    if (*role == "spectator") return VerifiedToken::Role::spectator;
    if (*role == "host") return VerifiedToken::Role::host;
    if (*role == "backend" && !payload.contains("iss")) return VerifiedToken::Role::backend;
    if (*role == "admin" && !payload.contains("iss")) return VerifiedToken::Role::admin;
    // Sign-in services that share the secret, as Supabase can, have roles of their own. In other tokens an
    // unknown role is a mistake, which must not let a spectator play.
    if (*role == "authenticated" || payload.contains("iss")) return VerifiedToken::Role::player;
    return std::nullopt;
}

TokenResult check_claims(const json::object& payload, std::optional<VerifiedToken::Role> role, WallTime now) {
    if (auto error = check_types(payload)) return *std::move(error);
    if (!role) return Error{"the token's 'role' must be player, spectator, host, backend or admin"};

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

    const std::string text = json::serialize(payload);
    if (parse_claims_json(text).is_null()) throw std::invalid_argument("a token's claims must be UTF-8");
    const std::optional<jws::Key> key = jws::Key::from_secret(secret);
    if (!key) throw std::invalid_argument("a token cannot be signed without a secret");
    return key->sign(text);
}

TokenResult verify(std::string_view token, std::span<const std::string> secrets, WallTime now,
                   const Issuer* issuer) {
    const auto decoded = decode(token);
    if (const auto* error = std::get_if<Error>(&decoded)) return *error;
    const auto& unverified = std::get<Unverified>(decoded);
    const bool is_issuers = issuer != nullptr && has_public_key_algorithm(unverified);
    if (!is_issuers && unverified.algorithm != "HS256") {
        return Error{issuer != nullptr
                         ? "the token must be signed with RS256, ES256 or HS256"
                         : "the token must be signed with HS256, since this server has no --issuer"};
    }
    if (!is_issuers && secrets.empty())
        return Error{"the token is signed with HS256, and this server has no --secret"};
    const json::object* payload = unverified.payload.if_object();
    if (payload == nullptr)
        return Error{"the token's payload must be an object in JSON, at most 32 levels deep"};
    if (auto error = is_issuers ? check_issuer_and_audience(unverified.payload, *issuer) : std::nullopt)
        return *std::move(error);

    const auto keys =
        is_issuers ? issuer->keys->find(unverified.algorithm, unverified.key_id) : keys_from(secrets);
    if (keys.empty()) return Error{"the token's key is not in the issuer's key set"};
    if (!is_signed_by_any(token, keys)) return Error{"the token's signature is wrong"};
    return check_claims(*payload, is_issuers ? VerifiedToken::Role::player : role_in(*payload), now);
}

bool lacks_key(std::string_view token, const Issuer& issuer) {
    const auto decoded = decode(token);
    const auto* unverified = std::get_if<Unverified>(&decoded);
    if (unverified == nullptr || !has_public_key_algorithm(*unverified) ||
        check_issuer_and_audience(unverified->payload, issuer))
        return false;
    const std::vector<jws::Key> keys = issuer.keys->find(unverified->algorithm, unverified->key_id);
    return unverified->key_id.empty() ? !is_signed_by_any(token, keys) : keys.empty();
}

}  // namespace tickwire::jwt
