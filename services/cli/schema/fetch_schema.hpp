#pragma once

#include <tickwire/client_options.hpp>
#include <tickwire/schema.hpp>

#include <string>
#include <vector>

namespace tickwire {

struct FetchSchemaOptions {
    std::string url;
    std::string game;
    /// A room that exists. If empty, a new room is tried first.
    std::string room;
    std::string token;
    std::vector<JoinOption> join_options;
    /// For the new room.
    std::vector<JoinOption> room_options;
    /// Take a seat instead of watching.
    bool as_player = false;
};

/// Only a room's Welcome has the schema, so this joins a room and leaves at once. The schema has passed
/// `check`. Throws std::runtime_error with the server's reason, and with the flag that may help.
[[nodiscard]] Schema fetch_schema(const FetchSchemaOptions& options);

}  // namespace tickwire
