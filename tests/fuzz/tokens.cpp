// Any text is offered as a token, and any JSON is signed by a back end. Any text is an issuer's key set.

#include "services/tokens/jwt.hpp"
#include "tests/fuzz/target.hpp"

#include <array>
#include <stdexcept>

namespace tickwire::fuzz {
namespace {

const std::array<std::string, 1> secrets{"the secret that the server has"};
constexpr jwt::WallTime present{std::chrono::seconds{1'800'000'000}};

/// One key of each type. Their private halves were thrown away.
constexpr std::string_view key_set_text =
    R"({"keys":[{"kty":"RSA","n":"-uhs7b_BbGEFSg_zt02v9OMgKWxBKw30yD65ie9hoURd_pyl2ufjLViTaDvj_BKqBCy7V)"
    R"(UWDRdovdTkWzfk52H47-ezqhQd1SQKFscFAuO2ziZDKTTnKeYJF9ZVYSJP52_9UWHwq909QinOnMzZDJwvM7BldOt8XiOSWF)"
    R"(PltGJeyMzup2Aw4VLvcLl5d-ns6QvSVP9Y90QDvP-Jbb03dKK7jqbLFDz8gQe73Tl9e1vo0pMqtGqDnxW-Rasruychscwy4e)"
    R"(IsevY8DgMppCtuBjuB0f6we4UeOWJOaWb4Wx413otI0_Bwbr5WHI2PdBwU5jJmN_VDNLd7Ony73cujAtw","e":"AQAB","k)"
    R"(id":"r"},{"kty":"EC","x":"1sUN3Cl4NrQnL0PzBxl8XBuz7cikJXWfhVqMgUCi3qo","y":"3AcfxlHqppM5FyeTx_7h)"
    R"(-m8qOcEnjeBl0Nf3Lq9JJig","crv":"P-256","kid":"e"}]})";
/// Right in all but its signature.
constexpr std::string_view forged =
    "eyJhbGciOiJFUzI1NiIsImtpZCI6ImUifQ.eyJpc3MiOiJpZCIsImF1ZCI6WyJnYW1lIl0sInN1YiI6InJlZCIsImV4cCI6M"
    "TkwMDAwMDAwMH0.WMTIptkmvUJ79CieF-CKJDy0bGH8QivKCo0E0CHtDJJ01HIt9yICQMGwwjqlhgcPEUwjmYj5zE-y8Cfkk"
    "MYDIg";

void run_token(std::string_view input) {
    static const jwt::Issuer issuer{
        "id", {"game"}, std::make_shared<jwt::KeySet>(jwt::KeySet::parse(key_set_text))};
    require(std::holds_alternative<Error>(jwt::verify(input, secrets, present, &issuer)),
            "nothing passes that was made without the secret or a private key");
    require(!jwt::lacks_key(input, issuer) || input.size() <= jwt::max_token_bytes,
            "only a token waits for keys");

    const std::string by_back_end =
        jws::Key::from_secret(secrets[0]).value().sign(input.empty() ? " " : input);
    const TokenResult result = jwt::verify(by_back_end, secrets, present);
    if (const auto* verified = std::get_if<VerifiedToken>(&result))
        require(!verified->claims.at("sub").empty() && verified->claims.contains("exp"),
                "a verified token has a subject and an expiry");
}

Inputs token_seeds() {
    return {jwt::sign({{"sub", "red"}, {"role", "host"}}, present + std::chrono::hours{1}, "another secret"),
            "eyJhbGciOiJub25lIn0.eyJzdWIiOiJyZWQiLCJleHAiOjE5MDAwMDAwMDB9.",
            std::string{forged},
            R"({"sub":"\ud83d\ud83d\ude00","exp":1,"id":123456789012345678901234567890,"far":1e999})",
            R"({"sub":"red","exp":1900000000,"nbf":1.7e9,"game":"arena","room":"a","role":"spectator"})",
            R"({"sub":"Zo\u00eb","exp":1,"rank":{"of":[1,2.5,true,null]}})"};
}

void run_key_set(std::string_view input) {
    std::optional<jwt::KeySet> keys;
    try {
        keys = jwt::KeySet::parse(input);
    } catch (const std::runtime_error& error) {
        return require_one_line(error.what());
    }
    require(keys->find("RS256", "").size() + keys->find("ES256", "").size() == keys->size(),
            "every key is a public key");
    for (const jws::Key& key : keys->find("ES256", ""))
        require(!key.has_signed(forged), "a key verifies no token that it has not signed");
}

Inputs key_set_seeds() {
    return {std::string{key_set_text},
            R"({"keys":[{"kty":"oct","k":"c2VjcmV0","use":"sig","key_ops":["verify"]}]})",
            R"({"a":"-----BEGIN CERTIFICATE-----\nMIIBAA==\n-----END CERTIFICATE-----\n"})"};
}

}  // namespace

const Target tokens{"tokens", token_seeds, run_token, false};
const Target key_sets{"key_sets", key_set_seeds, run_key_set, false};

}  // namespace tickwire::fuzz
