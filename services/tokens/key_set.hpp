#pragma once

#include "services/tokens/jws.hpp"

#include <vector>

namespace tickwire::jwt {

/// The public keys with which an issuer signs.
class KeySet {
public:
    static constexpr std::size_t max_mebibytes = 1;
    static constexpr std::size_t max_keys = 100;

    /// Reads a JSON Web Key Set (RFC 7517), or an object of certificates by key id, as Firebase publishes.
    /// Leaves out keys that are not for RS256 or ES256 signatures. Throws std::runtime_error.
    [[nodiscard]] static KeySet parse(std::string_view text);

    /// The keys that may have made a signature. An empty id matches every key.
    [[nodiscard]] std::vector<jws::Key> find(std::string_view algorithm, std::string_view id) const;
    [[nodiscard]] std::size_t size() const { return keys_.size(); }

private:
    struct Entry {
        std::string id;
        jws::Key key;
    };

    std::vector<Entry> keys_;
};

}  // namespace tickwire::jwt
