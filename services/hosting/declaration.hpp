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
    /// The host decides who comes in.
    bool admits = false;
};

/// The game, or why the declaration will not do. With an empty `verify`, only a local host may declare one.
[[nodiscard]] std::variant<HostedGame, Closure> read_declaration(const v1::Declaration& declaration,
                                                                 const VerifyToken& verify, bool is_local);

}  // namespace tickwire
