#include "services/gateway/http/routes.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/url/grammar/ci_string.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/pct_string_view.hpp>

namespace tickwire {
namespace {

/// Empty if the header is of another scheme.
std::string_view bearer_token(std::string_view authorization) {
    constexpr std::string_view scheme = "Bearer ";
    const bool is_bearer = boost::urls::grammar::ci_is_equal(authorization.substr(0, scheme.size()), scheme);
    return is_bearer ? authorization.substr(scheme.size()) : std::string_view{};
}

HttpResponse with_header(HttpResponse response, const char* name, const char* value) {
    response.headers.emplace(name, value);
    return response;
}

HttpResponse room_list(std::string_view target, const std::vector<RoomListing>& rooms) {
    const auto url = boost::urls::parse_origin_form(target);
    if (!url) return http_error(HttpStatus::bad_request, "The query is malformed.");
    const auto filter = url->params().find("game");
    const std::string game = filter == url->params().end() ? "" : (*filter).value;

    boost::json::array listed;
    for (const RoomListing& room : rooms) {
        if (!game.empty() && room.game != game) continue;
        listed.emplace_back(boost::json::object{{"game", room.game},
                                                {"name", room.name},
                                                {"players", room.players},
                                                {"capacity", room.capacity},
                                                {"locked", room.locked}});
    }
    boost::json::object answer;
    answer["rooms"] = std::move(listed);
    return uncached_response(HttpStatus::ok, "application/json", boost::json::serialize(answer));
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
    if (request.method == "OPTIONS" && path == "/rooms" && files_)
        return with_cors(access_.origins, request, token_preflight());
    if (request.method != "GET" && request.method != "HEAD") {
        return with_header(http_error(HttpStatus::method_not_allowed, "Only GET and HEAD are served."),
                           "Allow", "GET, HEAD");
    }
    if (!path) return http_error(HttpStatus::bad_request, "The path is malformed.");

    if (auto answer = probes_.respond(*path)) return std::move(*answer);
    if (!files_) return http_error(HttpStatus::not_found, "This port is for health and metrics.");

    if (path == clients_path || path == hosts_path) {
        return with_header(http_error(HttpStatus::upgrade_required, "Connect here with a WebSocket."),
                           "Upgrade", "websocket");
    }
    if (path == "/rooms") return with_cors(access_.origins, request, rooms_for(request));
    return files_->respond(*path, request.if_none_match);
}

HttpResponse Routes::rooms_for(const HttpRequest& request) const {
    if (!access_.verify_token) return room_list(request.target, list_rooms_());

    const TokenResult result = access_.verify_token(bearer_token(request.authorization));
    const VerifiedToken* verified = std::get_if<VerifiedToken>(&result);
    if (verified == nullptr || verified->has_expired) {
        const std::string cause =
            verified == nullptr ? std::get<Error>(result).message : "the token has expired";
        return with_header(http_error(HttpStatus::unauthorized, "Unauthorized: " + cause), "WWW-Authenticate",
                           "Bearer");
    }
    std::vector<RoomListing> rooms = list_rooms_();
    std::erase_if(rooms, [verified](const RoomListing& room) {
        return !verified->allows_game(room.game) || !verified->allows_room(room.name);
    });
    return room_list(request.target, rooms);
}

}  // namespace tickwire
