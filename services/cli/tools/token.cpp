#include "services/cli/tools/token.hpp"

#include "services/cli/secrets.hpp"
#include "services/runtime/process.hpp"

#include <stdexcept>

namespace tickwire {

void print_token(const TokenOptions& options) {
    Claims claims;
    for (const auto& [name, value] : options.claims) {
        if (name == "exp") throw std::invalid_argument("the claim 'exp' is set by --seconds");
        if (!claims.emplace(name, value).second)
            throw std::invalid_argument("the claim '" + name + "' is given twice");
    }
    process::print(make_token(claims, std::chrono::seconds{options.seconds}, options.secrets.at(0)) + '\n');
}

}  // namespace tickwire
