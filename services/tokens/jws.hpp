#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

/// cjose's key.
struct _cjose_jwk_int;

/// JSON Web Signatures (RFC 7515) in compact form. Only jws.cpp includes cjose and OpenSSL.
namespace tickwire::jws {

/// A token's header, payload and signature, decoded and not verified.
struct Parts {
    std::string header;
    std::string payload;
    std::string signature;
};

/// Empty unless the token is three pieces of base64url, with dots between them.
[[nodiscard]] std::optional<Parts> split(std::string_view token);

/// A key for exactly one algorithm, so that no token can choose how it is used. Thread-safe.
class Key {
public:
    /// For HS256. Empty if the secret is.
    [[nodiscard]] static std::optional<Key> from_secret(std::string_view secret);
    /// For RS256 or ES256. Empty unless the JSON Web Key is RSA of 2,048 to 8,192 bits, or on the curve
    /// P-256.
    /// Its numbers must be unpadded, and its JSON free of needless escapes.
    [[nodiscard]] static std::optional<Key> from_jwk(std::string_view json);
    /// For RS256, from an X.509 certificate in PEM, of which only the public key counts.
    [[nodiscard]] static std::optional<Key> from_certificate(std::string_view pem);

    [[nodiscard]] std::string_view algorithm() const { return algorithm_; }

    [[nodiscard]] bool has_signed(std::string_view token) const;
    /// Needs a key from a secret.
    [[nodiscard]] std::string sign(std::string_view payload) const;

private:
    /// Takes ownership. Empty for null, and for a key that suits none of the algorithms.
    [[nodiscard]] static std::optional<Key> adopt(_cjose_jwk_int* imported);

    std::shared_ptr<_cjose_jwk_int> key_;
    const char* algorithm_ = "";
    std::size_t signature_bytes_ = 0;
};

}  // namespace tickwire::jws
