#include "services/tokens/key_set.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <algorithm>
#include <stdexcept>

namespace tickwire::jwt {
namespace {

bool is_absent_or(const boost::json::object& jwk, const char* name, std::string_view expected) {
    const boost::json::value* member = jwk.if_contains(name);
    return member == nullptr || (member->is_string() && member->get_string() == expected);
}

bool may_verify(const boost::json::object& jwk) {
    const boost::json::value* operations = jwk.if_contains("key_ops");
    if (operations == nullptr) return is_absent_or(jwk, "use", "sig");
    return operations->is_array() && std::ranges::count(operations->get_array(), "verify") > 0;
}

std::optional<jws::Key> signing_key_in(const boost::json::object& jwk) {
    // cjose gets only the members of a public key, and only as strings.
    boost::json::object numbers;
    for (const char* name : {"kty", "n", "e", "crv", "x", "y"}) {
        const boost::json::value* member = jwk.if_contains(name);
        if (member == nullptr || !member->is_string()) continue;
        // Some issuers pad their base64url.
        const std::string_view padded = member->get_string();
        const std::string_view text = padded.substr(0, padded.find_last_not_of('=') + 1);
        if (!text.empty()) numbers[name] = text;
    }
    const bool is_complete =
        (numbers.contains("n") && numbers.contains("e")) || (numbers.contains("x") && numbers.contains("y"));
    if (!is_complete || !may_verify(jwk)) return std::nullopt;
    const std::optional<jws::Key> key = jws::Key::from_jwk(boost::json::serialize(numbers));
    return key && is_absent_or(jwk, "alg", key->algorithm()) ? key : std::nullopt;
}

bool is_certificate(const boost::json::key_value_pair& member) {
    return member.value().is_string() && member.value().get_string().starts_with("-----BEGIN CERTIFICATE");
}

void check_key_count(std::size_t count) {
    if (count > KeySet::max_keys)
        throw std::runtime_error("a key set may have at most " + std::to_string(KeySet::max_keys) + " keys");
}

}  // namespace

KeySet KeySet::parse(std::string_view text) {
    if (text.size() > max_mebibytes * 1024 * 1024)
        throw std::runtime_error("a key set may take at most " + std::to_string(max_mebibytes) + " MiB");
    boost::json::error_code ignored;
    const boost::json::value document = boost::json::parse(text, ignored);
    if (!document.is_object()) throw std::runtime_error("the key set is not a JSON object");
    const boost::json::object& members = document.get_object();

    KeySet set;
    if (const boost::json::value* list = members.if_contains("keys"); list != nullptr && list->is_array()) {
        check_key_count(list->get_array().size());
        for (const boost::json::value& jwk : list->get_array()) {
            auto key = jwk.is_object() ? signing_key_in(jwk.get_object()) : std::nullopt;
            if (!key) continue;
            const boost::json::value* id = jwk.get_object().if_contains("kid");
            const bool has_id = id != nullptr && id->is_string();
            set.keys_.push_back({has_id ? std::string{id->get_string()} : "", *std::move(key)});
        }
    } else if (!members.empty() && std::ranges::all_of(members, is_certificate)) {
        check_key_count(members.size());
        for (const auto& [id, pem] : members) {
            if (auto key = jws::Key::from_certificate(pem.get_string()))
                set.keys_.push_back({std::string{id}, *std::move(key)});
        }
    } else {
        throw std::runtime_error(members.contains("jwks_uri")
                                     ? "this is a discovery document; the key set is at its 'jwks_uri'"
                                     : "the key set has no list of 'keys'");
    }
    return set;
}

std::vector<jws::Key> KeySet::find(std::string_view algorithm, std::string_view id) const {
    std::vector<jws::Key> found;
    for (const Entry& entry : keys_) {
        if (entry.key.algorithm() == algorithm && (id.empty() || entry.id.empty() || entry.id == id))
            found.push_back(entry.key);
    }
    return found;
}

}  // namespace tickwire::jwt
