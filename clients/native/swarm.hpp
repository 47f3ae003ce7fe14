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
    /// Each bot adds its number to the network's seed, and gives the sum to its brain too.
    ClientOptions client;
    std::size_t count = 1;
    /// Without `create`, inputs are random.
    Bot bot;
    /// Gives each bot, numbered from 1, a token of its own in place of the client's.
    std::function<std::string(std::size_t number)> make_token;
};

/// Totals over all bots.
struct SwarmReport {
    /// Bots that have joined, and those of them that have a connection now.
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
    /// The longest that any bot waited for a snapshot after its first, or is waiting still.
    Duration longest_pause{};
    /// The most play that any bot saw undone at once.
    Duration most_rolled_back{};
    std::uint64_t snapshots = 0;
    std::uint64_t snapshots_skipped = 0;
    std::uint64_t corrections = 0;
    /// Of messages, without the framing of WebSocket and below.
    std::uint64_t bytes_received = 0;
    std::uint64_t bytes_sent = 0;
    /// Over the smoothed round trips of all bots at all frames, to 0.1 ms.
    Duration round_trip_median{};
    Duration round_trip_p99{};
    /// Since the first bot joined.
    Duration elapsed{};
    /// The time that bots had a connection, and the frames that they drew in it.
    Duration played{};
    std::uint64_t frames = 0;
};

/// Real clients that play on the caller's thread, 60 frames a second if it keeps up.
class Swarm {
public:
    /// Throws std::invalid_argument for a bad URL.
    explicit Swarm(SwarmOptions options);
    /// Leaves. Waits up to a second for the server to answer.
    ~Swarm();

    /// Lets every bot draw and decide, then serves the sockets until the next frame is due. Throws what a
    /// brain or a prediction step throws, and std::runtime_error for an input that cannot be sent.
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
