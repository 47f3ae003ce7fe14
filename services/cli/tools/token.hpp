#pragma once

#include <tickwire/client_options.hpp>

#include <string>
#include <vector>

namespace tickwire {

struct TokenOptions {
    /// Exactly one secret.
    std::vector<std::string> secrets;
    std::vector<JoinOption> claims;
    int seconds = 3600;
};

/// Prints to standard output. Throws if a claim is given twice, or a server would not accept the token.
void print_token(const TokenOptions& options);

}  // namespace tickwire
