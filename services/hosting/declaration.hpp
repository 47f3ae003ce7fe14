#pragma once

#include "services/tokens/verified_token.hpp"

#include <tickwire/closure.hpp>
#include <tickwire/game.hpp>

#include <tickwire/v1/host.pb.h>

#include <variant>

namespace tickwire {

/// The game that a host has declared. The definition has no `create`.
struct HostedGame {
    GameDefinition definition;
    Rates rates;
    /// The host accepts or refuses each join.
    bool admits = false;
};

/// The game, or the reason to refuse the declaration. With an empty `verify`, only a local host is accepted.
[[nodiscard]] std::variant<HostedGame, Closure> read_declaration(const v1::Declaration& declaration,
                                                                 const VerifyToken& verify, bool is_local);

}  // namespace tickwire
