#pragma once

#include <tickwire/client_options.hpp>
#include <tickwire/text_map.hpp>

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

namespace tickwire {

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

/// Waits in one of the game's queues, through lost connections, until a seat has been reserved in a new room.
/// Returns the options with which a `Client` takes that seat, or nothing if the wait was cancelled. It
/// blocks, so a game calls it on a thread of its own. Throws std::invalid_argument for a malformed URL, and
/// std::runtime_error, naming the cause, if the server refuses or has had no news for 30 s.
[[nodiscard]] std::optional<ClientOptions> find_match(std::string_view url, const FindMatchOptions& options);

}  // namespace tickwire
