#include "services/gateway/backend/back_end.hpp"

#include "services/gateway/backend/request_body.hpp"
#include "services/gateway/lists/list_json.hpp"
#include "services/gateway/lists/room_query.hpp"
#include "services/gateway/placing/room_commands.hpp"
#include "services/gateway/rooms/room_code.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

namespace tickwire {
namespace {

/// What follows /backend/rooms in a path: nothing, /GAME, /GAME/ROOM or /GAME/ROOM/seats.
enum class Resource { all_rooms, game, room, seats, unknown };

struct Endpoint {
    Resource resource;
    std::string_view method;
    /// Empty for the list.
    std::optional<RoomAction> action;
};

constexpr Endpoint endpoints[] = {
    {Resource::all_rooms, "GET", std::nullopt},    {Resource::game, "POST", RoomAction::create},
    {Resource::room, "PUT", RoomAction::create},   {Resource::room, "PATCH", RoomAction::update},
    {Resource::room, "DELETE", RoomAction::close}, {Resource::seats, "POST", RoomAction::reserve}};

std::pair<Resource, RoomAddress> resource_at(std::string_view path) {
    path.remove_prefix(BackEnd::root.size());
    const auto take_segment = [&path] {
        const std::string_view segment = path.substr(1, path.find('/', 1) - 1);
        path.remove_prefix(segment.size() + 1);
        return std::string{segment};
    };
    if (path.empty()) return {Resource::all_rooms, {}};
    RoomAddress address{take_segment()};
    if (path.empty()) return {Resource::game, address};
    address.room = take_segment();
    return {path.empty() ? Resource::room : path == "/seats" ? Resource::seats : Resource::unknown, address};
}

std::variant<Endpoint, HttpResponse> find_endpoint(Resource resource, std::string_view method) {
    std::string allowed;
    for (const Endpoint& endpoint : endpoints) {
        if (endpoint.resource != resource) continue;
        if (endpoint.method == method) return endpoint;
        allowed.append(allowed.empty() ? "" : ", ").append(endpoint.method);
    }
    if (allowed.empty()) return http_error(HttpStatus::not_found, "The back end's API has no such path.");
    HttpResponse refusal = http_error(HttpStatus::method_not_allowed, "This path takes " + allowed + ".");
    refusal.headers.emplace("Allow", allowed);
    return refusal;
}

HttpStatus status_for(CloseCode code) {
    switch (code) {
        case CloseCode::malformed_message:
        case CloseCode::invalid_name: return HttpStatus::bad_request;
        case CloseCode::unknown_game:
        case CloseCode::room_not_found: return HttpStatus::not_found;
        case CloseCode::room_exists:
        case CloseCode::room_full:
        case CloseCode::room_locked: return HttpStatus::conflict;
        case CloseCode::refused: return HttpStatus::unprocessable;
        default: return HttpStatus::service_unavailable;
    }
}

/// About 115 random bits.
std::string random_reservation_key() {
    return random_room_code() + random_room_code() + random_room_code() + random_room_code();
}

HttpResponse json_response(HttpStatus status, const boost::json::object& body) {
    return uncached_response(status, "application/json", boost::json::serialize(body));
}

HttpResponse receipt(const RoomAddress& address, const v1::RoomCommand& command, bool was_open) {
    boost::json::object body{{"game", address.game}, {"room", address.room}};
    boost::json::array seats;
    for (const v1::Reservation& reservation : command.reserve()) {
        boost::json::object seat;
        if (!reservation.sub().empty()) seat["sub"] = reservation.sub();
        if (!reservation.key().empty()) seat["reservation"] = reservation.key();
        seats.emplace_back(std::move(seat));
    }
    if (!seats.empty()) body["seats"] = std::move(seats);
    return json_response(was_open ? HttpStatus::ok : HttpStatus::created, body);
}

}  // namespace

void BackEnd::handle(const Request& request, const Respond& respond, TimePoint now) {
    const auto authorized = authorize(request.token);
    if (const auto* refusal = std::get_if<HttpResponse>(&authorized)) return respond(*refusal);
    const VerifiedToken& token = std::get<VerifiedToken>(authorized);

    const auto [resource, address] = resource_at(request.path);
    const auto endpoint = find_endpoint(resource, request.method);
    if (const auto* refusal = std::get_if<HttpResponse>(&endpoint)) return respond(*refusal);
    const std::optional<RoomAction> action = std::get<Endpoint>(endpoint).action;
    if (!action) return respond(list(request.query, token));
    if (!token.allows_game(address.game) || !token.allows_room(address.room))
        return respond(http_error(HttpStatus::forbidden, "the token is for another game or room"));

    auto body = read_request_body(*action, request.body);
    if (const auto* error = std::get_if<Error>(&body))
        return respond(http_error(HttpStatus::bad_request, error->message));
    v1::RoomCommand& command = std::get<v1::RoomCommand>(body);
    if (resource == Resource::game) command.mutable_create()->set_must_be_new(true);
    for (v1::Reservation& seat : *command.mutable_reserve()) {
        if (seat.sub().empty() && seat.key().empty()) seat.set_key(random_reservation_key());
    }
    send(address, command, respond, now);
}

std::variant<VerifiedToken, HttpResponse> BackEnd::authorize(std::string_view token) const {
    if (!verify_token_)
        return http_error(HttpStatus::forbidden, "this API needs a token, so the server needs a secret");
    TokenResult result = verify_token_(token);
    auto* verified = std::get_if<VerifiedToken>(&result);
    if (verified == nullptr || verified->has_expired) {
        HttpResponse refusal = http_error(
            HttpStatus::unauthorized, verified ? "the token has expired" : std::get<Error>(result).message);
        refusal.headers.emplace("WWW-Authenticate", "Bearer");
        return refusal;
    }
    if (verified->role != VerifiedToken::Role::backend)
        return http_error(HttpStatus::forbidden, "the token's role is not backend");
    return std::move(*verified);
}

HttpResponse BackEnd::list(std::string_view query, const VerifiedToken& token) const {
    auto parsed = parse_list_request(query);
    if (const auto* error = std::get_if<Error>(&parsed))
        return http_error(HttpStatus::bad_request, error->message);
    RoomQuery& wanted = std::get<ListRequest>(parsed).query;
    wanted.has_unlisted = true;
    wanted.narrow_to(token);

    boost::json::object body;
    boost::json::array& rooms = body["rooms"].emplace_array();
    for (const RoomListing* room : find_rooms(catalog_, wanted)) {
        const CatalogEntry& entry = *catalog_.find({room->game, room->name});
        boost::json::object listed = to_object(*room);
        listed["unlisted"] = entry.is_unlisted;
        listed["openToQuickJoin"] = entry.is_open_to_quick_join;
        rooms.emplace_back(std::move(listed));
    }
    return json_response(HttpStatus::ok, body);
}

void BackEnd::send(RoomAddress address, const v1::RoomCommand& command, const Respond& respond,
                   TimePoint now) {
    if (command.create().must_be_new()) address.room = random_room_code();
    const auto done = [this, address, command, respond](const RoomCommands::Outcome& outcome,
                                                        TimePoint then) {
        if (!outcome.failure) return respond(receipt(address, command, outcome.was_open));
        if (outcome.failure->code == CloseCode::room_exists && command.create().must_be_new())
            return send(address, command, respond, then);
        respond(http_error(status_for(outcome.failure->code), outcome.failure->reason));
    };
    commands_.send(address, command, done, now);
}

}  // namespace tickwire
