// Any text is offered as a token, and any JSON is signed by a back end.

#include "services/tokens/jwt.hpp"
#include "tests/fuzz/target.hpp"

#include <jwt.h>

#include <array>
#include <cstdlib>
#include <memory>

namespace tickwire::fuzz {
namespace {

const std::array<std::string, 1> secrets{"the secret that the server has"};
constexpr jwt::WallTime present{std::chrono::seconds{1'800'000'000}};

/// Empty if the payload is no JSON object.
std::string signed_by_back_end(std::string_view payload) {
    jwt_t* made = nullptr;
    require(jwt_new(&made) == 0, "there is memory");
    const std::unique_ptr<jwt_t, decltype(&jwt_free)> token{made, jwt_free};
    if (jwt_add_grants_json(made, std::string{payload}.c_str()) != 0) return "";
    jwt_set_alg(made, JWT_ALG_HS256, reinterpret_cast<const unsigned char*>(secrets[0].data()),
                static_cast<int>(secrets[0].size()));
    const std::unique_ptr<char, decltype(&std::free)> encoded{jwt_encode_str(made), std::free};
    return encoded ? encoded.get() : "";
}

void run_token(std::string_view input) {
    require(std::holds_alternative<Error>(jwt::verify(input, secrets, present)),
            "nothing passes that was made without the secret");

    const TokenResult result = jwt::verify(signed_by_back_end(input), secrets, present);
    if (const auto* verified = std::get_if<VerifiedToken>(&result))
        require(!verified->claims.at("sub").empty() && verified->claims.contains("exp"),
                "a verified token has a subject and an expiry");
}

Inputs token_seeds() {
    return {jwt::sign({{"sub", "red"}, {"role", "host"}}, present + std::chrono::hours{1}, "another secret"),
            "eyJhbGciOiJub25lIn0.eyJzdWIiOiJyZWQiLCJleHAiOjE5MDAwMDAwMDB9.",
            R"({"sub":"red","exp":1900000000,"nbf":1.7e9,"game":"arena","room":"a","role":"spectator"})",
            R"({"sub":"Zo\u00eb","exp":1,"rank":{"of":[1,2.5,true,null]}})"};
}

}  // namespace

const Target tokens{"tokens", token_seeds, run_token, false};

}  // namespace tickwire::fuzz
