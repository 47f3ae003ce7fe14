#pragma once

#include "services/tokens/verified_token.hpp"

#include <chrono>
#include <span>
#include <string>
#include <vector>

namespace tickwire {

class KeyFetcher;

/// The file's bytes, without trailing line ends. Throws std::invalid_argument, whose text leaves the path out
/// in case a secret was given in its place.
[[nodiscard]] std::string read_secret(const std::string& path);

void warn_if_short(const std::string& secret);

/// Checks expiry against the system clock. Empty if there are neither secrets nor keys. The keys must outlive
/// it.
[[nodiscard]] VerifyToken token_verifier(std::vector<std::string> secrets, const KeyFetcher* keys = nullptr);

/// Valid from now. Throws std::invalid_argument for claims that a server would not accept.
[[nodiscard]] std::string make_token(const Claims& claims, std::chrono::seconds lifetime,
                                     const std::string& secret);

/// Redacts from an error message whatever follows a flag that looks like --secret or --token, even if the
/// flag is misspelt or the command has no such flag.
[[nodiscard]] std::string without_secrets(std::string message, std::span<const char* const> arguments);

}  // namespace tickwire
