// A client's life and its state.

#include "clients/c/client/client.hpp"
#include "clients/c/client/options.hpp"
#include "clients/c/scene/smoothing.hpp"

namespace tickwire::capi {

extern "C" {

tickwire_result tickwire_client_create(const tickwire_client_options* options, tickwire_client* client) {
    return guard([&] {
        auto& result = required(client, "client");
        result = {create<ClientObject>(from_c(required(options, "options")))};
    });
}

tickwire_result tickwire_client_destroy(tickwire_client client) {
    return guard([&] { lock(client)->leave(); });
}

tickwire_result tickwire_client_set_token(tickwire_client client, const char* token) {
    return guard([&] { lock(client)->core().set_token(std::string{required_text(token, "token")}); });
}

tickwire_result tickwire_client_set_network(tickwire_client client, const tickwire_network* network) {
    return guard([&] {
        fail_if(TICKWIRE_ERROR_ARGUMENT,
                lock(client)->linked.set_network(from_c(required(network, "network"))));
    });
}

tickwire_result tickwire_client_leave(tickwire_client client) {
    return guard([&] { lock(client)->core().leave(); });
}

tickwire_result tickwire_client_leave_at_once(tickwire_client client, int64_t now_us) {
    return guard([&] {
        const auto self = lock(client);
        self->linked.leave_at_once(self->socket_time(now_us));
    });
}

tickwire_result tickwire_client_suspend(tickwire_client client) {
    return guard([&] { lock(client)->core().suspend(); });
}

tickwire_result tickwire_client_seat(tickwire_client client, const char** seat) {
    return guard([&] {
        const auto self = lock(client);
        auto& result = required(seat, "seat");
        self->seat = self->core().seat();
        result = self->seat.c_str();
    });
}

tickwire_result tickwire_client_get_status(tickwire_client client, tickwire_client_status* status) {
    return guard([&] {
        auto& result = required(status, "status");
        result = lock(client)->status();
    });
}

tickwire_result tickwire_client_room(tickwire_client client, tickwire_room_info* room) {
    return guard([&] {
        auto& result = required(room, "room");
        result = lock(client)->room();
    });
}

tickwire_result tickwire_client_get_stats(tickwire_client client, tickwire_client_stats* stats) {
    return guard([&] {
        const ClientStats all = lock(client)->core().stats();
        required(stats, "stats") = {.smoothing = to_c(all),
                                    .snapshots = all.snapshots,
                                    .snapshots_skipped = all.snapshots_skipped,
                                    .keyframes_requested = all.keyframes_requested,
                                    .corrections = all.corrections,
                                    .resumes = all.resumes,
                                    .rollbacks = all.rollbacks,
                                    .restarts = all.restarts,
                                    .inputs_refused = all.inputs_refused,
                                    .bytes_received = all.bytes_received,
                                    .rejoins = all.rejoins};
    });
}

}  // extern "C"
}  // namespace tickwire::capi
