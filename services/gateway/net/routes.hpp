#pragma once

#include "services/gateway/net/probes.hpp"
#include "services/gateway/net/static_files.hpp"

#include <tickwire/room_info.hpp>

#include <functional>
#include <vector>

namespace tickwire {

/// Answers every HTTP request but a WebSocket handshake: /healthz, /readyz, /metrics, /rooms and the web
/// files.
class Routes {
public:
    using ListRooms = std::function<std::vector<RoomListing>()>;

    /// For a port that serves nothing else.
    explicit Routes(Probes probes) : probes_(std::move(probes)) {}
    Routes(Probes probes, ListRooms list_rooms, StaticFiles files)
        : probes_(std::move(probes)), list_rooms_(std::move(list_rooms)), files_(std::move(files)) {}

    /// Whether this is where WebSockets connect.
    [[nodiscard]] static bool is_websocket_target(std::string_view target);

    [[nodiscard]] HttpResponse respond(const HttpRequest& request) const;

private:
    Probes probes_;
    ListRooms list_rooms_;
    std::optional<StaticFiles> files_;
};

}  // namespace tickwire
