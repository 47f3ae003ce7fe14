#include "clients/c/client/client.hpp"

namespace tickwire::capi {
namespace {

static_assert(TICKWIRE_STATE_CLOSED == static_cast<int>(ConnectionState::closed));

bool is_same_room(const RoomInfo& a, const RoomInfo& b) {
    return a.player == b.player && a.name == b.name && a.rates == b.rates && a.schema == b.schema;
}

}  // namespace

tickwire_client_status ClientObject::status() {
    const RoomInfo* joined = core().room();
    if (joined != nullptr && !(counted_room_ && is_same_room(*counted_room_, *joined))) {
        counted_room_ = *joined;
        ++room_version_;
    }
    close_reason_ = core().closure().reason;
    const std::optional<bool> were_events_handled = core().were_events_handled();
    return {.state = static_cast<tickwire_connection_state>(core().state()),
            .close_code = static_cast<std::int32_t>(core().closure().code),
            .close_reason = close_reason_.c_str(),
            .avatar = core().avatar(),
            .room_version = room_version_,
            .is_finished = were_events_handled.has_value(),
            .were_events_handled = were_events_handled.value_or(false)};
}

tickwire_room_info ClientObject::room() {
    const RoomInfo* joined = core().room();
    if (joined == nullptr) fail(TICKWIRE_ERROR_REFUSED, "the room has not been joined yet");
    const Schema& schema = joined->schema;
    lent_room_ = {joined->name, KindList{schema.entities}, KindList{schema.events}};
    for (const RequestKind& request : schema.requests) {
        lent_room_.requests.add(request.args);
        lent_room_.replies.add(request.reply);
    }
    return {.name = lent_room_.name.c_str(),
            .player = joined->player,
            .tick_rate = joined->rates.tick_rate,
            .send_every = joined->rates.send_every,
            .room = description_of(schema.room),
            .input = description_of(schema.input),
            .entities = lent_room_.entities.lend(),
            .events = lent_room_.events.lend(),
            .requests = lent_room_.requests.lend(),
            .replies = lent_room_.replies.lend()};
}

}  // namespace tickwire::capi
