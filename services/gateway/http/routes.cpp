#include "services/gateway/http/routes.hpp"

#include "services/gateway/lists/list_json.hpp"
#include "services/gateway/lists/room_query.hpp"

#include <boost/url/grammar/ci_string.hpp>
#include <boost/url/pct_string_view.hpp>

namespace tickwire {
namespace {

HttpResponse with_header(HttpResponse response, const char* name, const char* value) {
    response.headers.emplace(name, value);
    return response;
}

/// Answers the CORS preflight that a browser sends before a cross-origin request with a token. The browser
/// may cache the answer for an hour.
HttpResponse token_preflight() {
    return {
        .headers = {{"Access-Control-Allow-Headers", "Authorization"}, {"Access-Control-Max-Age", "3600"}}};
}

/// A game's page is often served from another origin.
HttpResponse with_cors(const AllowedOrigins& origins, const HttpRequest& request, HttpResponse response) {
    if (auto readers = origins.cors_header_for(request.origin))
        response.headers.emplace("Access-Control-Allow-Origin", *std::move(readers));
    return response;
}

}  // namespace

std::string_view Routes::bearer_token(std::string_view authorization) {
    constexpr std::string_view scheme = "Bearer ";
    const bool is_bearer = boost::urls::grammar::ci_is_equal(authorization.substr(0, scheme.size()), scheme);
    return is_bearer ? authorization.substr(scheme.size()) : std::string_view{};
}

std::optional<std::string> Routes::path_of(std::string_view target) {
    // The query is cut off unparsed, because browsers send characters in it that a strict parser refuses.
    const auto path = boost::urls::make_pct_string_view(target.substr(0, target.find('?')));
    if (!path || !target.starts_with('/')) return std::nullopt;
    return path->decode();
}

KeyStatus Routes::find_key(std::string_view authorization, TimePoint since) const {
    return access_.find_key ? access_.find_key(bearer_token(authorization), since) : KeyStatus::settled;
}

HttpResponse Routes::keys_unavailable(std::string_view origin) const {
    return with_cors(
        access_.origins, {.origin = origin},
        http_error(HttpStatus::service_unavailable, std::string{"Unavailable: "} + keys_unavailable_reason));
}

HttpResponse Routes::respond(const HttpRequest& request) const {
    const auto path = path_of(request.target);
    if (request.method == "OPTIONS" && path == rooms_path && files_)
        return with_cors(access_.origins, request, token_preflight());
    if (request.method != "GET" && request.method != "HEAD") {
        return with_header(http_error(HttpStatus::method_not_allowed, "Only GET and HEAD are served."),
                           "Allow", "GET, HEAD");
    }
    if (!path) return http_error(HttpStatus::bad_request, "The path is malformed.");

    if (auto answer = probes_.respond(*path)) return std::move(*answer);
    if (auto answer = console_.respond(*path, request)) return std::move(*answer);
    if (!files_) {
        return not_found(request, "This port is for health and metrics.",
                         console_.is_reachable(request) ? ConsoleRoute::way_back
                                                        : WayBack{"healthz", "See the server's health"});
    }

    if (path == clients_path || path == hosts_path) {
        return with_header(http_error(HttpStatus::upgrade_required, "Connect here with a WebSocket."),
                           "Upgrade", "websocket");
    }
    if (path == rooms_path) return with_cors(access_.origins, request, rooms_for(request));
    return files_->respond(*path, request);
}

HttpResponse Routes::rooms_for(const HttpRequest& request) const {
    const std::size_t mark = request.target.find('?');
    auto parsed = parse_list_request(mark == std::string_view::npos ? "" : request.target.substr(mark + 1));
    if (const auto* error = std::get_if<Error>(&parsed))
        return http_error(HttpStatus::bad_request, "Bad request: " + error->message);
    // A token in the address would end up in logs, so only the header's counts.
    RoomQuery& query = std::get<ListRequest>(parsed).query;
    if (const auto error = authorize_list(query, bearer_token(request.authorization), access_.verify_token)) {
        return with_header(http_error(HttpStatus::unauthorized, "Unauthorized: " + error->message),
                           "WWW-Authenticate", "Bearer");
    }
    return uncached_response(HttpStatus::ok, "application/json", to_json({find_rooms(*catalog_, query)}));
}

}  // namespace tickwire
