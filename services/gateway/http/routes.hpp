#pragma once

#include "services/gateway/files/static_files.hpp"
#include "services/gateway/http/console_route.hpp"
#include "services/gateway/http/probes.hpp"
#include "services/gateway/limits/allowed_origins.hpp"
#include "services/gateway/rooms/catalog.hpp"
#include "services/tokens/verified_token.hpp"

#include <functional>
#include <vector>

namespace tickwire {

/// Answers every HTTP request but a WebSocket handshake: /healthz, /readyz, /metrics, /rooms and the web
/// files.
class Routes {
public:
    /// Where WebSockets connect.
    static constexpr std::string_view clients_path = "/ws";
    static constexpr std::string_view hosts_path = "/host";
    static constexpr std::string_view queue_path = "/queue";
    static constexpr std::string_view rooms_path = "/rooms";

    /// Who may list the rooms, and which pages may connect. By default, anyone.
    struct Access {
        AllowedOrigins origins;
        VerifyToken verify_token;
        FindKey find_key;
    };

    /// For a port that serves only the probes.
    explicit Routes(Probes probes) : probes_(std::move(probes)) {}
    Routes(Probes probes, const Catalog& catalog, StaticFiles files, Access access = {})
        : probes_(std::move(probes)),
          catalog_(&catalog),
          files_(std::move(files)),
          access_(std::move(access)) {}

    /// Empty if the Authorization header is of another scheme.
    [[nodiscard]] static std::string_view bearer_token(std::string_view authorization);
    /// The target's path, decoded and without the query. Empty if it is malformed.
    [[nodiscard]] static std::optional<std::string> path_of(std::string_view target);
    [[nodiscard]] bool admits_origin(std::string_view origin) const { return access_.origins.admits(origin); }

    /// Of the bearer token in an Authorization header. See `FindKey`.
    [[nodiscard]] KeyStatus find_key(std::string_view authorization, TimePoint since) const;
    [[nodiscard]] HttpResponse keys_unavailable(std::string_view origin) const;

    [[nodiscard]] const ConsoleRoute& console() const { return console_; }
    void set_console(ConsoleRoute console) { console_ = std::move(console); }

    [[nodiscard]] HttpResponse respond(const HttpRequest& request) const;

private:
    [[nodiscard]] HttpResponse rooms_for(const HttpRequest& request) const;

    Probes probes_;
    const Catalog* catalog_ = nullptr;
    std::optional<StaticFiles> files_;
    Access access_;
    ConsoleRoute console_;
};

}  // namespace tickwire
