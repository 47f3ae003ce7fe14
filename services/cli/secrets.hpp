#pragma once

#include "services/tokens/verified_token.hpp"

#include <chrono>
#include <span>
#include <string>
#include <vector>

namespace tickwire {

/// The file's bytes, without line ends after them. Throws std::invalid_argument, with a cause that leaves the
/// path out, in case a secret was given in its place.
[[nodiscard]] std::string read_secret(const std::string& path);

void warn_if_short(const std::string& secret);

/// Judges by the system's clock. Empty if there are no secrets.
[[nodiscard]] VerifyToken token_verifier(std::vector<std::string> secrets);

/// Valid from now. Throws std::invalid_argument for claims that a server would not accept.
[[nodiscard]] std::string make_token(const Claims& claims, std::chrono::seconds lifetime,
                                     const std::string& secret);

/// Blanks out of a complaint whatever follows a flag that looks like --secret or --token, even if it is
/// misspelt or the command has no such flag.
[[nodiscard]] std::string without_secrets(std::string message, std::span<const char* const> arguments);

}  // namespace tickwire
