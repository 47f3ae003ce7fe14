// LinkedCore as src/wasm/core.ts calls it.

#include "clients/core/netsim/linked_core.hpp"
#include "clients/web/wasm/exports.hpp"
#include "clients/web/wasm/fields.hpp"
#include "clients/web/wasm/foreign_step.hpp"
#include "clients/web/wasm/foreign_world.hpp"
#include "clients/web/wasm/news_writer.hpp"
#include "clients/web/wasm/scene_writer.hpp"

#include <utility>

namespace tickwire::web {
namespace {

struct Client {
    LinkedCore linked;
    SceneWriter scene;
    KindTable kinds;
    /// As TypeScript last got it.
    std::optional<RoomInfo> reported_room;
    /// What was wrong with a value that a step left during this sample.
    std::optional<Error> step_error;

    [[nodiscard]] ClientCore& core() { return linked.core(); }
};

/// The RoomInfo is passed only when it has changed, and the result says whether it has.
bool append_room(Client& client) {
    const RoomInfo* room = client.core().room();
    const std::optional<RoomInfo>& last = client.reported_room;
    const bool is_new =
        room != nullptr && (!last || last->player != room->player || last->name != room->name ||
                            last->rates != room->rates || last->schema != room->schema);
    output.write(is_new);
    if (is_new) output.write(client.reported_room.emplace(*room));
    return is_new;
}

/// The core's commands, deadline and state. They end the reply of every call that can change them, which
/// saves TypeScript a second call.
const double* append_report(Client& client, double now_ms) {
    while (const auto command = client.linked.poll(at(now_ms))) output.write(command);
    output.write(false);
    output.write(client.linked.deadline());
    const ConnectionState state = client.core().state();
    output.write(state);
    const bool has_closure = state == ConnectionState::reconnecting || state == ConnectionState::closed;
    output.write(has_closure);
    if (has_closure) output.write(client.core().closure());
    output.write(client.core().were_events_handled());
    output.write(client.core().avatar());
    append_room(client);
    output.write(client.core().has_news());
    if (client.core().has_news()) write_news(client.core().take_news(), client.kinds, output);
    for (const RequestOutcome& outcome : client.core().take_outcomes()) {
        output.write(outcome.id);
        const auto* failure = std::get_if<RequestFailure>(&outcome.result);
        output.write(failure != nullptr);
        failure != nullptr ? output.write(*failure)
                           : client.kinds.write(std::get<Record>(outcome.result), output);
    }
    output.write(RequestId{0});
    return output.data();
}

const double* report(Client& client, double now_ms) {
    output.clear();
    return append_report(client, now_ms);
}

/// Reads a list of properties, each as its index and its value.
void read_changes(Record& record) {
    for (auto count = input.read<std::size_t>(); count > 0; --count)
        input.read_property(input.read<std::size_t>(), record);
}

void read_prediction(Client& client) {
    const bool has_step = input.read<bool>();
    auto prediction = input.read<Prediction>();
    if (has_step) {
        prediction.step = [&client](Entity& avatar, const Record& held, StepInfo step) {
            auto error = run_foreign_step(&client, client.core().room()->schema, avatar, held, step);
            if (error) client.step_error = std::move(error);
        };
    }
    client.core().set_prediction(std::move(prediction));
}

}  // namespace

TICKWIRE_EXPORT(client_create)() {
    auto options = input.read<ClientOptions>();
    for (const auto& error :
         {check(options.smoothing), check(options.kind_smoothing), check(options.network)}) {
        if (error) return reply(error);
    }
    auto* client = new Client{LinkedCore{std::move(options)}};
    client->core().set_returns(input.read<bool>());
    read_prediction(*client);
    return reply_created(client);
}

TICKWIRE_EXPORT(client_destroy)(Client* client) {
    delete client;
    return nullptr;
}

TICKWIRE_EXPORT(client_poll)(Client* client, double now_ms) {
    return report(*client, now_ms);
}

TICKWIRE_EXPORT(client_handle_open)(Client* client, double now_ms) {
    client->linked.handle_open(at(now_ms));
    return report(*client, now_ms);
}

TICKWIRE_EXPORT(client_handle_message)(Client* client, double now_ms) {
    client->linked.handle_message(input.read<std::string>(), at(now_ms));
    return report(*client, now_ms);
}

TICKWIRE_EXPORT(client_handle_close)(Client* client, double now_ms) {
    client->linked.handle_close(input.read<Closure>(), at(now_ms));
    return report(*client, now_ms);
}

TICKWIRE_EXPORT(client_leave)(Client* client, double now_ms) {
    client->core().leave();
    return report(*client, now_ms);
}

/// This and the next four need a room that has been joined.
TICKWIRE_EXPORT(client_sample)(Client* client, double now_ms) {
    // Steps need the present schema, so TypeScript takes a new one first, and then calls again.
    client->linked.deliver(at(now_ms));
    output.clear();
    if (append_room(*client)) return output.data();
    // Steps use both tapes, so the answer begins only after them.
    const Scene& scene = client->core().sample(at(now_ms));
    reply(false);
    output.write(std::exchange(client->step_error, std::nullopt));
    client->scene.write(scene, client->core().scene_writes(), client->kinds, output);
    return append_report(*client, now_ms);
}

TICKWIRE_EXPORT(client_set_input)(Client* client) {
    Record changed = client->core().input();
    read_changes(changed);
    return reply(client->core().set_input(changed));
}

TICKWIRE_EXPORT(client_press)(Client* client) {
    return reply(client->core().press(input.read<std::string>()));
}

TICKWIRE_EXPORT(client_send)(Client* client) {
    Record event{client->core().room()->schema.events[input.read<std::size_t>()]};
    read_changes(event);
    return reply(client->core().send(event));
}

/// Needs a room that has been joined.
TICKWIRE_EXPORT(client_request)(Client* client, double now_ms) {
    const auto id = input.read<RequestId>();
    const auto timeout = input.read<Duration>();
    Record args{client->core().room()->schema.requests[input.read<std::size_t>()].args};
    read_changes(args);
    return reply(client->core().request(id, args, timeout, at(now_ms)));
}

/// Gives an optional error, and then the new entity's key.
TICKWIRE_EXPORT(client_spawn)(Client* client, double now_ms) {
    Record values{client->core().room()->schema.entities[input.read<std::size_t>()]};
    read_changes(values);
    reply(client->core().spawn(values, input.read<UploadOptions>(), at(now_ms)));
    output.write(client->core().owned().newest());
    return output.data();
}

/// A new schema may have no place for the entity.
TICKWIRE_EXPORT(owned_has)(Client* client, OwnedEntities::Key key) {
    return reply(client->core().owned().find(key) != nullptr);
}

/// This and the next two need an entity that has not been despawned.
TICKWIRE_EXPORT(owned_set)(Client* client, OwnedEntities::Key key, double now_ms, bool is_teleport) {
    UploadSlot& slot = *client->core().owned().find(key);
    Record values = slot.values();
    read_changes(values);
    return reply(OwnedEntities::set(slot, values, at(now_ms), is_teleport));
}

TICKWIRE_EXPORT(owned_get)(Client* client, OwnedEntities::Key key) {
    const UploadSlot& slot = *client->core().owned().find(key);
    reply(slot.id());
    output.write(slot.values());
    return output.data();
}

TICKWIRE_EXPORT(owned_despawn)(Client* client, OwnedEntities::Key key) {
    client->core().owned().find(key)->despawn();
    return output.data();
}

TICKWIRE_EXPORT(client_set_camera)(Client* client, double x, double y) {
    return reply(client->core().set_camera({x, y}));
}

TICKWIRE_EXPORT(client_listen)(Client* client, bool state, bool events) {
    client->core().listen({state, events});
    return nullptr;
}

TICKWIRE_EXPORT(client_set_prediction)(Client* client) {
    read_prediction(*client);
    return output.data();
}

TICKWIRE_PART_EXPORT(client_predict_world)(Client* client) {
    client->core().set_prediction(read_foreign_world(client, client->step_error));
    return nullptr;
}

TICKWIRE_EXPORT(client_set_smoothing)(Client* client) {
    const auto smoothing = input.read<Smoothing>();
    return reply(client->core().set_smoothing(smoothing, input.read<std::vector<KindSmoothing>>()));
}

TICKWIRE_EXPORT(client_set_network)(Client* client) {
    return reply(client->linked.set_network(input.read<NetworkConditions>()));
}

TICKWIRE_EXPORT(client_seat)(Client* client) {
    return reply(client->core().seat());
}

TICKWIRE_EXPORT(client_take_over)(Client* client) {
    client->core().take_over(input.read<std::string>());
    return nullptr;
}

TICKWIRE_EXPORT(client_set_token)(Client* client) {
    client->core().set_token(input.read<std::string>());
    return nullptr;
}

TICKWIRE_EXPORT(client_stats)(Client* client) {
    return reply(client->core().stats());
}

}  // namespace tickwire::web
