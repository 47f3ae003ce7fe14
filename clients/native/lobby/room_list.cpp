#include <tickwire/room_list.hpp>

#include "clients/lobby/list_format.hpp"
#include "clients/native/http_get.hpp"

#include <algorithm>
#include <stdexcept>

namespace tickwire {
namespace {

constexpr std::size_t max_refusal_bytes = 200;

std::string body_of(std::optional<HttpAnswer> answer) {
    if (!answer) throw std::runtime_error("no answer in time");
    if (answer->status == HttpAnswer::ok) return std::move(answer->body);

    std::string cause = "it answered HTTP " + std::to_string(answer->status);
    // The gateway says in one line what is wrong with a token or a query.
    if (answer->status == HttpAnswer::unauthorized || answer->status == HttpAnswer::bad_request)
        cause += ", " + answer->body.substr(0, std::min(answer->body.find('\n'), max_refusal_bytes));
    throw std::runtime_error(cause);
}

}  // namespace

std::vector<RoomListing> list_rooms(std::string_view url, const ListRoomsOptions& options) {
    const ServerUrl server = ServerUrl::from_base(url);
    const std::string target = server.target_of("/rooms", list_query(options, /*includes_token=*/false));
    try {
        return parse_list(body_of(http_get(server, target, options.token, options.timeout))).rooms;
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot list the rooms of " + server.authority + ": " + error.what());
    }
}

}  // namespace tickwire
