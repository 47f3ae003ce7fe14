#pragma once

#include <tickwire/game.hpp>
#include <tickwire/time.hpp>

#include "services/bus/nats/nats_link.hpp"
#include "services/gateway/files/static_files.hpp"
#include "services/gateway/gateway.hpp"
#include "services/gateway/limits/allowed_origins.hpp"
#include "services/gateway/tcp/connection_context.hpp"
#include "services/hosting/hosting.hpp"
#include "services/simulation/room/room_limits.hpp"
#include "services/tokens/jwt.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tickwire {

/// Which services a process runs.
enum class ServerRole { both, gateway, simulation };

struct ServerOptions {
    /// Each thread receives every other thread's heartbeats, so their cost grows with the square of the
    /// count.
    static constexpr std::size_t max_threads = 64;

    /// Whether the store outlives the process.
    [[nodiscard]] bool has_lasting_store() const { return role != ServerRole::both || !data.empty(); }

    ServerRole role = ServerRole::both;
    std::size_t threads = 1;
    std::string host = "localhost";
    std::uint16_t port = 8080;
    /// Empty for the same as `host`.
    std::string admin_host;
    std::optional<std::uint16_t> admin_port;
    /// Used when the process runs only a gateway or only a simulation.
    NatsOptions nats;
    /// Where a process that runs both has its store. Empty for memory.
    std::filesystem::path data;

    /// If there are any, a client needs a token that is signed with one of them.
    std::vector<std::string> secrets;
    /// These sign only hosts' tokens, and do not make clients need one.
    std::vector<std::string> host_secrets;
    /// If `jwks` names the file or URL of its keys, a client needs a token too, and may bring this issuer's.
    jwt::Issuer issuer;
    std::string jwks;
    AllowedOrigins origins;

    /// The process is unready while nothing runs one of these.
    std::vector<std::string> required_games;
    bool may_use_io_uring = true;
    /// How long a gateway goes on serving after it has turned unready.
    Duration drain_delay{};
    /// `serve` fills in the folders that are not given.
    StaticFiles::Folders web;
    /// Paths whose URLs are printed at the start.
    std::vector<std::string> pages;

    std::vector<GameDefinition> games;
    Rates rates;
    std::size_t max_rooms = 10'000;
    std::size_t max_saves = SimulationOptions{}.max_saves;
    RoomLimits room_limits;
    std::size_t max_hosts = Hosting::Options{}.max_hosts;

    ConnectionLimiter::Options limiter;
    ConnectionLimits connection;
    /// Each thread sets the id in its own copy.
    Gateway::Options gateway;
};

}  // namespace tickwire
