#include "services/tokens/jws.hpp"

#include <cjose/cjose.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace tickwire::jws {
namespace {

constexpr std::size_t min_rsa_bits = 2048;
constexpr std::size_t max_rsa_bits = 8192;
constexpr std::size_t hs256_signature_bytes = 32;
constexpr std::size_t es256_signature_bytes = 64;

template <class Object, class Free>
std::unique_ptr<Object, Free> owned(Object* object, Free free) {
    return {object, free};
}

/// OpenSSL queues errors for each thread, where a later TLS call would take them for its own.
struct ErrorQueueGuard {
    ~ErrorQueueGuard() { ERR_clear_error(); }
};

const std::uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const std::uint8_t*>(text.data());
}

std::string to_base64url(std::string_view bytes) {
    char* text = nullptr;
    std::size_t size = 0;
    if (!cjose_base64url_encode(bytes_of(bytes), bytes.size(), &text, &size, nullptr)) throw std::bad_alloc{};
    return {owned(text, std::free).get(), size};
}

std::optional<std::string> from_base64url(std::string_view text) {
    if (text.empty()) return "";
    std::uint8_t* bytes = nullptr;
    std::size_t size = 0;
    if (!cjose_base64url_decode(text.data(), text.size(), &bytes, &size, nullptr)) return std::nullopt;
    return std::string{reinterpret_cast<const char*>(owned(bytes, std::free).get()), size};
}

/// Big-endian. Empty if the key has no such number.
std::vector<std::uint8_t> number_in(const EVP_PKEY* key, const char* name) {
    BIGNUM* found = nullptr;
    if (key == nullptr || EVP_PKEY_get_bn_param(key, name, &found) != 1) return {};
    const auto number = owned(found, BN_free);
    std::vector<std::uint8_t> bytes(static_cast<std::size_t>(BN_num_bytes(found)));
    BN_bn2bin(found, bytes.data());
    return bytes;
}

}  // namespace

std::optional<Parts> split(std::string_view token) {
    // cjose's decoder is lenient.
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";
    if (token.find_first_not_of(alphabet) != std::string_view::npos || std::ranges::count(token, '.') != 2)
        return std::nullopt;
    const std::size_t first = token.find('.');
    const std::size_t last = token.rfind('.');
    auto header = from_base64url(token.substr(0, first));
    auto payload = from_base64url(token.substr(first + 1, last - first - 1));
    if (!header || !payload) return std::nullopt;
    // A signature that is cut short is wrong, and the rest is still a token.
    return Parts{*std::move(header), *std::move(payload),
                 from_base64url(token.substr(last + 1)).value_or("")};
}

std::optional<Key> Key::from_secret(std::string_view secret) {
    return adopt(cjose_jwk_create_oct_spec(bytes_of(secret), secret.size(), nullptr));
}

std::optional<Key> Key::from_jwk(std::string_view json) {
    // cjose 0.6.2 aborts on base64 with padding in the wrong place.
    if (json.find('=') != std::string_view::npos) return std::nullopt;
    const ErrorQueueGuard guard;
    const std::optional<Key> key = adopt(cjose_jwk_import(json.data(), json.size(), nullptr));
    // A secret that has been published proves nothing.
    return key && key->algorithm() != CJOSE_HDR_ALG_HS256 ? key : std::nullopt;
}

std::optional<Key> Key::from_certificate(std::string_view pem) {
    const ErrorQueueGuard guard;
    const auto source = owned(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
    // By default OpenSSL would ask the terminal for the password of an encrypted block.
    const auto no_password = [](char*, int, int, void*) { return -1; };
    const auto certificate = owned(PEM_read_bio_X509(source.get(), nullptr, no_password, nullptr), X509_free);
    if (!certificate) return std::nullopt;
    auto modulus = number_in(X509_get0_pubkey(certificate.get()), OSSL_PKEY_PARAM_RSA_N);
    auto exponent = number_in(X509_get0_pubkey(certificate.get()), OSSL_PKEY_PARAM_RSA_E);
    const cjose_jwk_rsa_keyspec numbers{
        .e = exponent.data(), .elen = exponent.size(), .n = modulus.data(), .nlen = modulus.size()};
    return adopt(cjose_jwk_create_RSA_spec(&numbers, nullptr));
}

std::optional<Key> Key::adopt(cjose_jwk_t* imported) {
    if (imported == nullptr) return std::nullopt;
    Key key;
    key.key_.reset(imported, cjose_jwk_release);
    const cjose_jwk_kty_t type = cjose_jwk_get_kty(imported, nullptr);
    const std::size_t bits = cjose_jwk_get_keysize(imported, nullptr);
    if (type == CJOSE_JWK_KTY_OCT) {
        key.algorithm_ = CJOSE_HDR_ALG_HS256;
        key.signature_bytes_ = hs256_signature_bytes;
    } else if (type == CJOSE_JWK_KTY_RSA && bits >= min_rsa_bits && bits <= max_rsa_bits) {
        key.algorithm_ = CJOSE_HDR_ALG_RS256;
        key.signature_bytes_ = bits / 8;
    } else if (type == CJOSE_JWK_KTY_EC && cjose_jwk_EC_get_curve(imported, nullptr) == CJOSE_JWK_EC_P_256) {
        key.algorithm_ = CJOSE_HDR_ALG_ES256;
        key.signature_bytes_ = es256_signature_bytes;
    } else {
        return std::nullopt;
    }
    return key;
}

bool Key::has_signed(std::string_view token) const {
    // cjose would accept several spellings of one signature.
    const std::optional<Parts> parts = split(token);
    if (!parts || parts->signature.size() != signature_bytes_ ||
        !token.ends_with('.' + to_base64url(parts->signature)))
        return false;

    const ErrorQueueGuard guard;
    const auto imported = owned(cjose_jws_import(token.data(), token.size(), nullptr), cjose_jws_release);
    if (!imported) return false;
    const char* named = cjose_header_get(cjose_jws_get_protected(imported.get()), CJOSE_HDR_ALG, nullptr);
    return named != nullptr && named == algorithm() && cjose_jws_verify(imported.get(), key_.get(), nullptr);
}

std::string Key::sign(std::string_view payload) const {
    const auto header = owned(cjose_header_new(nullptr), cjose_header_release);
    cjose_header_set(header.get(), CJOSE_HDR_ALG, algorithm_, nullptr);
    cjose_header_set(header.get(), "typ", "JWT", nullptr);
    const auto made =
        owned(cjose_jws_sign(key_.get(), header.get(), bytes_of(payload), payload.size(), nullptr),
              cjose_jws_release);
    const char* token = nullptr;
    if (!made || !cjose_jws_export(made.get(), &token, nullptr)) throw std::bad_alloc{};
    return token;
}

}  // namespace tickwire::jws
