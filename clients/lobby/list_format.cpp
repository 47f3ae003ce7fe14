#include "clients/lobby/list_format.hpp"

#include "proto/model/detail.hpp"
#include "proto/model/room_texts.hpp"

#include <tickwire/limits.hpp>

#include <boost/json/parse.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include <algorithm>
#include <stdexcept>

namespace tickwire {
namespace {

void require_fit(const ListRoomsOptions& options) {
    if (!options.game.empty() && !is_valid_name(options.game))
        throw std::invalid_argument(std::string{"the game's name is wrong: "} + name_rule);
    // A line break would end the header that carries it.
    if (!std::ranges::all_of(options.token, [](char letter) { return letter > ' ' && letter <= '~'; }))
        throw std::invalid_argument("the token must be printable ASCII, with no spaces or line breaks");
    if (const auto error = check_filter(options.filter)) throw std::invalid_argument(error->message);
    if (options.limit > limits::page_rooms)
        throw std::invalid_argument("the limit may be at most " + std::to_string(limits::page_rooms));
}

RoomListing listing_in(const boost::json::object& room) {
    RoomListing listing{.game = std::string{room.at("game").as_string()},
                        .name = std::string{room.at("name").as_string()},
                        .players = room.at("players").to_number<std::uint32_t>(),
                        .capacity = room.at("capacity").to_number<std::uint32_t>(),
                        .locked = room.at("locked").as_bool()};
    if (const boost::json::value* metadata = room.if_contains("metadata")) {
        for (const auto& entry : metadata->as_object())
            listing.metadata.emplace(entry.key(), entry.value().as_string());
    }
    return listing;
}

}  // namespace

std::string list_query(const ListRoomsOptions& options, bool includes_token) {
    require_fit(options);
    std::string query;
    const auto add = [&query](const std::string& name, const std::string& value) {
        query += (query.empty() ? "" : "&") + name + "=" +
                 boost::urls::encode(value, boost::urls::unreserved_chars);
    };
    if (!options.game.empty()) add("game", options.game);
    for (const auto& [name, value] : options.filter) add("filter." + name, value);
    if (options.limit != 0) add("limit", std::to_string(options.limit));
    if (options.after) add("after", options.after->game + "/" + options.after->name);
    if (includes_token) add("token", options.token);
    return query;
}

ListAnswer parse_list(std::string_view text) try {
    const boost::json::value parsed = boost::json::parse(text);
    ListAnswer answer;
    for (const boost::json::value& room : parsed.at("rooms").as_array())
        answer.rooms.push_back(listing_in(room.as_object()));
    if (const boost::json::value* gone = parsed.as_object().if_contains("gone")) {
        answer.gone.emplace();
        for (const boost::json::value& address : gone->as_array())
            answer.gone->emplace_back(address.as_string());
    }
    return answer;
} catch (const std::exception&) {
    throw std::runtime_error("its answer is not a list of rooms");
}

}  // namespace tickwire
