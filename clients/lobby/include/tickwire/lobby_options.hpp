#pragma once

#include <tickwire/room_info.hpp>
#include <tickwire/text_map.hpp>

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

namespace tickwire {

struct ListRoomsOptions {
    /// If empty, every game.
    std::string game;
    /// Required if the server has a secret. Only the rooms that the token gives access to are listed.
    std::string token;
    Duration timeout = std::chrono::seconds{10};
    /// Only the rooms whose metadata has these values.
    TextMap filter;
    /// Up to `limits::page_rooms`. With 0, `list_rooms` gives every room, and a `RoomWatch` 100.
    std::size_t limit = 0;
    /// The last room of the previous page. It need not be open any more.
    std::optional<RoomListing> after;
};

struct QueueProgress {
    Duration waited{};
    /// The players in the queue, including this one.
    std::size_t waiting = 0;
    /// How far from the ticket's rating the default rule looks by now.
    double gap = 0;
    /// How many of the party have yet to come.
    std::size_t missing = 0;
};

struct FindMatchOptions {
    struct Party {
        std::string code;
        std::size_t size = 0;
    };

    std::string game;
    /// If empty, the game's first.
    std::string queue;
    std::string token;
    /// As in `ClientOptions`, to which it is passed on. Here it runs on the thread that waits.
    std::function<std::string()> token_source;
    /// Each of the party's players gives the same. They wait until all have come, and play in one team.
    std::optional<Party> party;
    /// For the game's grouping rule. At most 16, of 1,024 bytes in all.
    TextMap options;
    /// Cancels the wait, from any thread.
    std::stop_token stop;
    /// Called about once a second, on the thread that waits.
    std::function<void(const QueueProgress&)> on_progress;
};

}  // namespace tickwire
