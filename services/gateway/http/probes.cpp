#include "services/gateway/http/probes.hpp"

#include "services/runtime/clock.hpp"

namespace tickwire {
namespace {

HttpResponse to_response(Monitor::ProbeResult result) {
    return uncached_response(result.is_ok ? HttpStatus::ok : HttpStatus::service_unavailable,
                             "application/json", std::move(result.json));
}

}  // namespace

std::optional<HttpResponse> Probes::respond(std::string_view path) const {
    if (path != "/healthz" && path != "/readyz" && path != "/metrics") return std::nullopt;
    if (refresh) refresh();
    if (path == "/healthz") return to_response(monitor.health(monotonic_now()));
    if (path == "/readyz") return to_response(monitor.readiness(monotonic_now()));
    if (!has_metrics) return http_error(HttpStatus::not_found, "Metrics are served on the admin port.");
    return uncached_response(HttpStatus::ok, "text/plain; version=0.0.4; charset=utf-8", monitor.metrics());
}

}  // namespace tickwire
