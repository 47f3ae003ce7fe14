// The socket of a client, a room watch or a queue.

#include "clients/c/connection/connection.hpp"
#include "clients/c/values/records.hpp"
#include "clients/core/netsim/linked_core.hpp"
#include "clients/lobby/lobby_core.hpp"

#include <tickwire/limits.hpp>

namespace tickwire::capi {
namespace {

/// Calls `action` with the connection, its core and the time.
tickwire_result drive(tickwire_connection connection, std::int64_t now_us, const auto& action) {
    return guard([&] {
        const auto self = lock<Connection>(connection.id);
        const TimePoint now = self->socket_time(now_us);
        std::visit([&](auto* core) { action(*self, *core, now); }, self->driven_core());
    });
}

tickwire_command lend_command(Connection& self, ClientCore::Command command) {
    tickwire_command lent{.type = TICKWIRE_COMMAND_CONNECT};
    if (auto* send = std::get_if<ClientCore::Send>(&command)) {
        lent.type = TICKWIRE_COMMAND_SEND;
        self.command_data = std::move(send->bytes);
    } else if (auto* disconnect = std::get_if<ClientCore::Disconnect>(&command)) {
        lent.type = TICKWIRE_COMMAND_DISCONNECT;
        lent.close_code = static_cast<std::int32_t>(disconnect->closure.code);
        self.command_data = std::move(disconnect->closure.reason);
    } else {
        self.command_data = self.route();
    }
    lent.data = blob_of(self.command_data);
    return lent;
}

}  // namespace

extern "C" {

tickwire_result tickwire_connection_poll(tickwire_connection connection, int64_t now_us,
                                         tickwire_command* command) {
    return drive(connection, now_us, [&](Connection& self, auto& core, TimePoint now) {
        auto& result = required(command, "command");
        if (auto next = core.poll(now)) {
            result = lend_command(self, *std::move(next));
        } else {
            const TimePoint deadline = core.deadline().value_or(TimePoint::max());
            result = {.type = TICKWIRE_COMMAND_NONE, .deadline_us = deadline.time_since_epoch().count()};
        }
    });
}

tickwire_result tickwire_connection_handle_open(tickwire_connection connection, int64_t now_us) {
    return drive(connection, now_us,
                 [](Connection& /*self*/, auto& core, TimePoint now) { core.handle_open(now); });
}

tickwire_result tickwire_connection_handle_message(tickwire_connection connection, const void* data,
                                                   int32_t size, int64_t now_us) {
    return drive(connection, now_us, [&](Connection& /*self*/, auto& core, TimePoint now) {
        const std::span bytes =
            array_of(static_cast<const char*>(data), size, limits::server_message_bytes, "data");
        core.handle_message({bytes.data(), bytes.size()}, now);
    });
}

tickwire_result tickwire_connection_handle_close(tickwire_connection connection, int32_t close_code,
                                                 const char* reason, int64_t now_us) {
    return drive(connection, now_us, [&](Connection& /*self*/, auto& core, TimePoint now) {
        require_within(close_code, 0, UINT16_MAX, "close_code");
        core.handle_close({static_cast<CloseCode>(close_code), text_or_empty(reason)}, now);
    });
}

tickwire_connection tickwire_client_connection(tickwire_client client) {
    return {client.id};
}

tickwire_connection tickwire_room_watch_connection(tickwire_room_watch watch) {
    return {watch.id};
}

tickwire_connection tickwire_queue_connection(tickwire_queue queue) {
    return {queue.id};
}

}  // extern "C"
}  // namespace tickwire::capi
