#include "services/tokens/jwt.hpp"

#include <gmock/gmock.h>

namespace tickwire::jwt {
namespace {

using ::testing::HasSubstr;

const std::string shared_secret = "a secret";

/// `members` is JSON, as it would stand between an object's braces.
TokenResult verify_with(const std::string& members) {
    const std::string payload = R"({"sub":"alice","exp":1900000000,)" + members + "}";
    return verify(jws::Key::from_secret(shared_secret).value().sign(payload), {&shared_secret, 1}, {});
}

std::string claim_from(const std::string& value) {
    return std::get<VerifiedToken>(verify_with(R"("x":)" + value)).claims.at("x");
}

std::string refusal_of(const std::string& members) {
    return std::get<Error>(verify_with(members)).message;
}

TEST(Claims, KeepEveryDigitOfAHugeNumber) {
    for (const char* number :
         {"18446744073709551615", "-9223372036854775809", "123456789012345678901234567890", "1e999"})
        EXPECT_EQ(claim_from(number), number);
    EXPECT_EQ(claim_from("[7,123456789012345678901]"), R"([7,"123456789012345678901"])");
    EXPECT_EQ(claim_from(R"("\" 123456789012345678901")"), "\" 123456789012345678901");
}

TEST(Claims, HaveHalfAnEmojiReplaced) {
    EXPECT_EQ(claim_from(R"("a\ud83d")"), "a\uFFFD");
    EXPECT_EQ(claim_from(R"("\uDE00\ud83d\ud83d\ude00\ud83d\u0041")"), "\uFFFD\uFFFD\U0001F600\uFFFDA");
    EXPECT_EQ(claim_from(R"("\\ud83d")"), R"(\ud83d)");
    EXPECT_EQ(claim_from(R"("a\u0000b")"), (std::string{'a', '\0', 'b'}));
}

TEST(Claims, MustBeJson) {
    for (const char* members :
         {R"("x":"\ud8")", R"("x":0123456789012345678901)", "\"x\":\"\xff\"", R"("x":"\)"})
        EXPECT_THAT(refusal_of(members), HasSubstr("in JSON"));
}

TEST(Claims, MayHoldTheRoleOfASignInServiceButNotAMisspeltOne) {
    for (const char* members :
         {R"("role":"authenticated")", R"("iss":"a","role":"member")", R"("iss":"a","role":[])"})
        EXPECT_EQ(std::get<VerifiedToken>(verify_with(members)).role, VerifiedToken::Role::player);
    EXPECT_THAT(refusal_of(R"("role":"spectater")"), HasSubstr("'role' must be"));
}

TEST(Signature, HasOneSpelling) {
    std::string token = sign({{"sub", "alice"}}, WallTime{std::chrono::hours{1}}, shared_secret);
    // The last letter has two spare bits.
    ++token.back();
    EXPECT_THAT(std::get<Error>(verify(token, {&shared_secret, 1}, {})).message, HasSubstr("signature"));
}

}  // namespace
}  // namespace tickwire::jwt
