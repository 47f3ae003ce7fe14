#include "services/simulation/room/creation.hpp"

#include "proto/codec/protocol.hpp"
#include "services/bus/quick_join.hpp"

namespace tickwire {

std::optional<Closure> refusal_by_settings(const v1::Request::Enter& request,
                                           const std::optional<v1::RoomSettings>& settings,
                                           const GameDefinition& game, const Roster& roster) {
    const v1::Join& join = request.join();
    // Whoever has been let in, or asks only for a seat, creates nothing new.
    const bool asks_for_seat = !join.spectator() && request.token().empty();
    if (request.has_settings() || asks_for_seat || roster.player_with(request.token()) != 0)
        return std::nullopt;
    if (!settings) {
        if (join.must_exist() || !game.clients_create_rooms) return no_such_room(game.clients_create_rooms);
        return std::nullopt;
    }
    if (request.must_be_new()) return Closure{CloseCode::room_exists, "the room exists already"};
    if (settings->unlisted() && join.room().empty() && !join.spectator())
        return Closure{CloseCode::room_locked, "the room is not open to quick join"};
    return std::nullopt;
}

v1::RoomSettings settings_in(const v1::Request::Enter& request) {
    if (request.has_settings()) return request.settings();
    if (!is_quick_join(request.join())) return request.join().create();
    v1::RoomSettings settings;
    for (const auto& wanted : request.join().filter()) {
        if (!wanted.second.empty()) settings.mutable_options()->insert(wanted);
    }
    return settings;
}

}  // namespace tickwire
