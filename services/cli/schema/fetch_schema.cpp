#include "services/cli/schema/fetch_schema.hpp"

#include "proto/model/free_protocol.hpp"
#include "services/cli/tools/format.hpp"

#include <tickwire/client.hpp>

#include <random>
#include <stdexcept>
#include <variant>

namespace tickwire {
namespace {

using SchemaOrRefusal = std::variant<Schema, Closure>;

ClientOptions joining(const FetchSchemaOptions& options, std::string room) {
    return {.game = options.game,
            .room = std::move(room),
            .spectator = !options.as_player,
            .join_options = options.join_options,
            .reconnect_for = {},
            .token = options.token};
}

SchemaOrRefusal visit_room(const std::string& url, ClientOptions options) {
    const Client client{url, std::move(options)};
    const bool has_timed_out = !client.wait_until_joined() && client.state() != ConnectionState::closed;
    // A room that closes straight after its Welcome has still given its schema.
    if (auto room = client.room()) return std::move(room->schema);
    return has_timed_out ? Closure{CloseCode::lost, "the server did not answer in time"} : client.closure();
}

/// The name is not left to the server, which would open the room of a token's claim, and leave that unlisted.
SchemaOrRefusal visit_new_room(const FetchSchemaOptions& options) {
    ClientOptions join = joining(options, "schema-" + std::to_string(std::random_device{}()));
    join.create = options.room_options;
    join.unlisted = true;
    return visit_room(options.url, std::move(join));
}

SchemaOrRefusal visit_existing_room(const FetchSchemaOptions& options, std::string room) {
    ClientOptions join = joining(options, std::move(room));
    join.must_exist = true;
    return visit_room(options.url, std::move(join));
}

SchemaOrRefusal visit_any_room(const FetchSchemaOptions& options) {
    SchemaOrRefusal first = visit_new_room(options);
    const Closure* refusal = std::get_if<Closure>(&first);
    // A player is never put into a match that the user has not named.
    if (refusal == nullptr || options.as_player) return first;

    // The token may be for one room, which a join with no name then enters.
    if (refusal->code == CloseCode::unauthorized && !options.token.empty())
        return visit_existing_room(options, "");
    if (refusal->code != CloseCode::room_not_found && refusal->code != CloseCode::refused) return first;
    const auto open = list_rooms(options.url, {.game = options.game, .token = options.token, .limit = 1});
    return open.empty() ? first : visit_existing_room(options, open.front().name);
}

const char* advice_on(CloseCode code) {
    switch (code) {
        case CloseCode::unauthorized: return ". Pass --token with a player's or a spectator's token";
        case CloseCode::room_not_found:
            return ". Have a room opened, and pass --room with its name if it is unlisted";
        case CloseCode::refused:
            return ". Pass what the game asks for with --option or --create, or --player if it admits no "
                   "spectators";
        case CloseCode::room_full: return ". Pass another --room, or --player if it admits no spectators";
        default: return "";
    }
}

/// Leaves out what the game `free` adds for the uploads of owned entities, which only client libraries use.
Schema without_uploads(Schema schema) {
    namespace upload = free_game::upload;
    for (Kind& kind : schema.entities) {
        const std::string event = std::string{upload::prefix} + kind.name();
        const auto is_upload = [&](const Kind& each) {
            return each.name() == event && each.find(upload::gone.name);
        };
        if (std::erase_if(schema.events, is_upload) == 0) continue;
        std::vector<Property> properties = kind.properties();
        std::erase_if(properties, [](const Property& each) {
            return each.name == upload::slot.name || each.name == upload::key.name;
        });
        kind = Kind{kind.name(), properties, kind.audience()};
    }
    return schema;
}

}  // namespace

Schema fetch_schema(const FetchSchemaOptions& options) {
    SchemaOrRefusal result =
        options.room.empty() ? visit_any_room(options) : visit_existing_room(options, options.room);
    if (const auto* refusal = std::get_if<Closure>(&result))
        throw std::runtime_error(describe(*refusal) + advice_on(refusal->code));
    return without_uploads(std::get<Schema>(std::move(result)));
}

}  // namespace tickwire
