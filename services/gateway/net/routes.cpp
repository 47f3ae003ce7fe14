#include "services/gateway/net/routes.hpp"

#include <boost/url/pct_string_view.hpp>

namespace tickwire {
namespace {

constexpr std::string_view websocket_path = "/ws";

/// The query is cut off unparsed, because browsers send characters in it that a strict parser refuses.
std::optional<std::string> decoded_path(std::string_view target) {
    const auto path = boost::urls::make_pct_string_view(target.substr(0, target.find('?')));
    if (!path || !target.starts_with('/')) return std::nullopt;
    return path->decode();
}

HttpResponse live_report(HttpStatus status, const char* content_type, std::string body) {
    return {.status = status,
            .headers = {{"Cache-Control", "no-store"}, {"Content-Type", content_type}},
            .body = std::move(body)};
}

HttpResponse with_header(HttpResponse response, const char* name, const char* value) {
    response.headers.emplace(name, value);
    return response;
}

}  // namespace

bool Routes::is_websocket_target(std::string_view target) {
    return decoded_path(target) == websocket_path;
}

HttpResponse Routes::respond(const HttpRequest& request) const {
    if (request.method != "GET" && request.method != "HEAD") {
        return with_header(http_error(HttpStatus::method_not_allowed, "Only GET and HEAD are served."),
                           "Allow", "GET, HEAD");
    }
    const auto path = decoded_path(request.target);
    if (!path) return http_error(HttpStatus::bad_request, "The path is malformed.");

    if (path == websocket_path) {
        return with_header(http_error(HttpStatus::upgrade_required, "Connect here with a WebSocket."),
                           "Upgrade", "websocket");
    }
    // The thread that answers also runs the rooms, so a process that is stuck gives no answer at all.
    if (path == "/healthz") return live_report(HttpStatus::ok, "application/json", R"({"healthy":true})");
    if (path == "/readyz") {
        Monitor::Readiness readiness = monitor_.readiness();
        return live_report(readiness.is_ready ? HttpStatus::ok : HttpStatus::service_unavailable,
                           "application/json", std::move(readiness.json));
    }
    if (path == "/metrics") {
        return live_report(HttpStatus::ok, "text/plain; version=0.0.4; charset=utf-8", monitor_.metrics());
    }
    return files_.respond(*path, request.if_none_match);
}

}  // namespace tickwire
