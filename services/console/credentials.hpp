#pragma once

#include "services/tokens/verified_token.hpp"

#include <optional>

namespace tickwire {

/// Returns why a credential does not open the console. Thread-safe.
using CheckCredential = std::function<std::optional<Error>(std::string_view credential)>;

/// 192 bits from the system's source of randomness, in hexadecimal.
[[nodiscard]] std::string make_console_key();

[[nodiscard]] CheckCredential require_key(std::string key);
[[nodiscard]] CheckCredential require_admin_token(VerifyToken verify);

}  // namespace tickwire
