#include <tickwire/client.hpp>

#include "clients/native/http_get.hpp"
#include "proto/model/detail.hpp"

#include <boost/json/parse.hpp>

#include <algorithm>
#include <stdexcept>

namespace tickwire {
namespace {

constexpr std::size_t max_refusal_bytes = 200;

std::string body_of(std::optional<HttpAnswer> answer) {
    if (!answer) throw std::runtime_error("no answer in time");
    if (answer->status == HttpAnswer::ok) return std::move(answer->body);

    std::string cause = "it answered HTTP " + std::to_string(answer->status);
    // The gateway says in one line what is wrong with a token.
    if (answer->status == HttpAnswer::unauthorized)
        cause += ", " + answer->body.substr(0, std::min(answer->body.find('\n'), max_refusal_bytes));
    throw std::runtime_error(cause);
}

std::vector<RoomListing> parse_rooms(std::string_view text) try {
    const boost::json::value answer = boost::json::parse(text);
    std::vector<RoomListing> rooms;
    for (const boost::json::value& room : answer.at("rooms").as_array()) {
        rooms.push_back({.game = std::string{room.at("game").as_string()},
                         .name = std::string{room.at("name").as_string()},
                         .players = room.at("players").to_number<std::size_t>(),
                         .capacity = room.at("capacity").to_number<std::size_t>(),
                         .locked = room.at("locked").as_bool()});
    }
    return rooms;
} catch (const std::exception&) {
    throw std::runtime_error("its answer is not a list of rooms");
}

}  // namespace

std::vector<RoomListing> list_rooms(std::string_view url, const ListRoomsOptions& options) {
    const auto& [game, token, timeout] = options;
    const ServerUrl server = ServerUrl::from_base(url);
    if (!game.empty() && !is_valid_name(game)) {
        throw std::invalid_argument(std::string{"the game's name is wrong: "} + name_rule);
    }
    // A line break would end the header that carries it.
    if (!std::ranges::all_of(token, [](char letter) { return letter > ' ' && letter <= '~'; })) {
        throw std::invalid_argument("the token must be printable ASCII, with no spaces or line breaks");
    }
    const std::string target = server.target_of("/rooms", game.empty() ? "" : "game=" + game);
    try {
        return parse_rooms(body_of(http_get(server, target, token, timeout)));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot list the rooms of " + server.authority + ": " + error.what());
    }
}

}  // namespace tickwire
