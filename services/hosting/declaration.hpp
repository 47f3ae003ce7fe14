#pragma once

#include "services/simulation/matchmaking/hosted_queues.hpp"
#include "services/tokens/verified_token.hpp"

#include <tickwire/closure.hpp>
#include <tickwire/game.hpp>

#include <tickwire/v1/host.pb.h>

#include <variant>

namespace tickwire {

/// The newest revision of host.proto that this server knows.
inline constexpr std::uint32_t host_revision = 2;
/// The first revision in which hosts save, restore and drain.
inline constexpr std::uint32_t saving_revision = 2;

/// The game that a host has declared. The definition has no `create`.
struct HostedGame {
    GameDefinition definition;
    Rates rates;
    /// The host accepts or refuses each join.
    bool admits = false;
    /// The lower of the server's and the host's.
    std::uint32_t revision = 0;
    /// Without its `send`.
    HostedQueues queues;

    /// The limit on a message either way, and on the bytes queued for the host. A Restore has up to 8 bytes
    /// for each byte of the largest state, and a save beside.
    [[nodiscard]] std::size_t max_message_bytes() const {
        return std::size_t{revision >= saving_revision ? 64U : 16U} * 1024 * 1024;
    }
};

/// The game, or the reason to refuse the declaration. With an empty `verify`, only a local host is accepted.
[[nodiscard]] std::variant<HostedGame, Closure> read_declaration(const v1::Declaration& declaration,
                                                                 const VerifyToken& verify, bool is_local);

}  // namespace tickwire
