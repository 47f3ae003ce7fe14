// Any text as the query of a list of rooms, and as the answer to one.

#include "clients/lobby/list_format.hpp"
#include "proto/model/room_texts.hpp"
#include "services/gateway/lists/list_json.hpp"
#include "services/gateway/lists/room_query.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/fed_catalog.hpp"

namespace tickwire::fuzz {
namespace {

void run_list_query(std::string_view input) {
    const auto parsed = parse_list_request(input);
    if (const auto* error = std::get_if<Error>(&parsed)) return require_one_line(error->message);
    const RoomQuery& query = std::get<ListRequest>(parsed).query;
    FedCatalog rooms;
    rooms.put({"chess", "a", 1, 2});
    rooms.put({"go", "b", 1, 2, true, {{"mode", "a \"duel\""}}});
    rooms.put({"go", "secret", 1, 2}, true);

    const ListAnswer answer = parse_list(to_json({find_rooms(rooms.catalog, query)}));
    require(answer.rooms.size() <= query.limit.value_or(2), "a page keeps to its limit");
    for (const RoomListing& room : answer.rooms)
        require(room.name != "secret" && matches(query.filter, room.metadata),
                "only what was asked for is listed");

    const auto again = parse_list_request(list_query({.filter = query.filter}, false));
    require(std::get<ListRequest>(again).query.filter == query.filter, "the client can write any filter");
}

void run_room_list(std::string_view input) {
    run_list_query(input);
    try {
        std::ignore = parse_list(input);
    } catch (const std::runtime_error& error) {
        require_one_line(error.what());
    }
}

Inputs room_list_seeds() {
    return {
        "game=go&filter.mode=a+%22duel%22&limit=1&after=chess/a&token=x",
        R"({"rooms":[{"game":"go","name":"b","players":1,"capacity":2,"locked":true,"metadata":{"a":"b"}}],)"
        R"("gone":["go/a"]})"};
}

}  // namespace

const Target room_lists{"room_lists", room_list_seeds, run_room_list, false};

}  // namespace tickwire::fuzz
