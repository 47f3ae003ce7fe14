#pragma once

#include <tickwire/client_options.hpp>
#include <tickwire/lobby_options.hpp>

#include <optional>
#include <string_view>

namespace tickwire {

/// Waits in one of the game's queues, through lost connections, until a seat has been reserved in a new room.
/// Returns the options with which a `Client` takes that seat, or nothing if the wait was cancelled. It
/// blocks, so a game calls it on a thread of its own. Throws std::invalid_argument for a malformed URL, and
/// std::runtime_error, naming the cause, if the server refuses or has had no news for 30 s.
[[nodiscard]] std::optional<ClientOptions> find_match(std::string_view url, const FindMatchOptions& options);

}  // namespace tickwire
