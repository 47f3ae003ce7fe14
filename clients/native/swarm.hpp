#pragma once

#include <tickwire/bot.hpp>
#include <tickwire/client_options.hpp>
#include <tickwire/closure.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace tickwire {

struct SwarmOptions {
    std::string url;
    /// Each bot adds its index to the network's seed, and seeds its brain with the same sum.
    ClientOptions client;
    std::size_t count = 1;
    /// Without `create`, inputs are random.
    Bot bot;
    /// If set, makes a token for each bot, numbered from 1, in place of `client.token`.
    std::function<std::string(std::size_t number)> make_token;
};

/// Totals over all bots.
struct SwarmReport {
    /// How many bots have ever joined, and how many of them have a connection now.
    std::size_t connected = 0;
    std::size_t playing = 0;
    /// Why each bot that never joined was turned away, or failed to connect.
    std::vector<Closure> refusals;
    /// Connections lost after joining, whether resumed or not.
    std::uint64_t disconnects = 0;
    std::uint64_t resumes = 0;
    std::uint64_t rollbacks = 0;
    std::uint64_t restarts = 0;
    /// How often a bot was welcomed back as another player.
    std::uint64_t seats_changed = 0;
    /// The longest that any bot has waited between snapshots, including a wait that is still going on.
    Duration longest_pause{};
    /// The most game time that one rollback undid for any bot.
    Duration most_rolled_back{};
    std::uint64_t snapshots = 0;
    std::uint64_t snapshots_skipped = 0;
    std::uint64_t corrections = 0;
    /// These count the messages only, without WebSocket, TLS or TCP overhead.
    std::uint64_t bytes_received = 0;
    std::uint64_t bytes_sent = 0;
    /// Quantiles of every bot's smoothed round trip at every frame, to 0.1 ms.
    Duration round_trip_median{};
    Duration round_trip_p99{};
    /// Since the first bot joined.
    Duration elapsed{};
    /// The total time that bots were connected, and the frames that they drew in that time.
    Duration played{};
    std::uint64_t frames = 0;
};

/// Real clients that play on the caller's thread, 60 frames a second if it keeps up.
class Swarm {
public:
    /// Throws std::invalid_argument for a bad URL.
    explicit Swarm(SwarmOptions options);
    /// Every bot leaves its room. Waits up to a second for the server to answer.
    ~Swarm();

    /// Lets every bot draw and choose its input, then serves the sockets until the next frame is due. Passes
    /// on any exception from a brain or a prediction step, and throws std::runtime_error for an input that
    /// cannot be sent.
    void play_frame();

    /// Whether every bot's connection has closed for good.
    [[nodiscard]] bool has_ended() const;
    /// Since the first bot joined, or zero.
    [[nodiscard]] Duration elapsed() const;
    [[nodiscard]] SwarmReport report() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace tickwire
