#include "services/cli/secrets.hpp"

#include "services/cli/server/key_fetcher.hpp"
#include "services/runtime/log.hpp"
#include "services/tokens/jwt.hpp"

#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace tickwire {
namespace {

constexpr std::size_t max_secret_file_bytes = 4096;

bool looks_secret(std::string_view flag) {
    return flag.find("sec") != std::string_view::npos ? flag != "--seconds"
                                                      : flag.find("tok") != std::string_view::npos;
}

/// Redacts only whole words. Redacting inside other words would reveal a short secret.
void redact(std::string_view word, std::string& text) {
    if (word.empty()) return;
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        const bool starts_word = at == 0 || text[at - 1] == ' ' || text[at - 1] == '=';
        if (starts_word && (end == text.size() || text[end] == ' ')) text.replace(at, word.size(), "***");
    }
}

}  // namespace

std::string read_secret(const std::string& path) {
    std::ifstream file{path, std::ios::binary};
    std::string secret(max_secret_file_bytes + 1, '\0');
    if (file) file.read(secret.data(), std::ssize(secret));
    if (!file.is_open() || file.bad())
        throw std::invalid_argument("the file cannot be read: " + std::generic_category().message(errno));
    if (!file.eof())
        throw std::invalid_argument("the file has over " + std::to_string(max_secret_file_bytes) + " bytes");
    secret.resize(static_cast<std::size_t>(file.gcount()));
    secret.erase(secret.find_last_not_of("\r\n") + 1);
    return secret;
}

void warn_if_short(const std::string& secret) {
    if (secret.size() >= jwt::advised_secret_bytes) return;
    log::warning(
        "a secret is shorter than " + std::to_string(jwt::advised_secret_bytes) +
        " bytes, so whoever has one token may be able to guess it; make one with: openssl rand -hex 32");
}

VerifyToken token_verifier(std::vector<std::string> secrets, const KeyFetcher* keys) {
    if (secrets.empty() && keys == nullptr) return {};
    return [held = std::move(secrets), keys](std::string_view token) {
        const jwt::Issuer issuer = keys != nullptr ? keys->issuer() : jwt::Issuer{};
        return jwt::verify(token, held, std::chrono::system_clock::now(),
                           keys != nullptr ? &issuer : nullptr);
    };
}

std::string make_token(const Claims& claims, std::chrono::seconds lifetime, const std::string& secret) {
    const jwt::WallTime now = std::chrono::system_clock::now();
    std::string token = jwt::sign(claims, now + lifetime, secret);
    const TokenResult result = jwt::verify(token, {&secret, 1}, now);
    if (const auto* error = std::get_if<Error>(&result)) throw std::invalid_argument(error->message);
    return token;
}

std::string without_secrets(std::string message, std::span<const char* const> arguments) {
    bool follows_secret_flag = false;
    for (const std::string_view argument : arguments) {
        if (argument.starts_with("--")) {
            const std::size_t sign = argument.find('=');
            follows_secret_flag = looks_secret(argument.substr(0, sign));
            if (follows_secret_flag && sign != std::string_view::npos)
                redact(argument.substr(sign + 1), message);
        } else if (follows_secret_flag) {
            redact(argument, message);
        }
    }
    return message;
}

}  // namespace tickwire
