// ClientCore as src/core.ts calls it. A function takes its arguments from the input tape, and returns the
// address of the output tape, which lasts until the next call.

#include "clients/web/wasm/fields.hpp"
#include "clients/web/wasm/scene_writer.hpp"

#include <bit>
#include <cstdint>
#include <utility>

#define TICKWIRE_EXPORT(name) extern "C" [[clang::export_name(#name)]] const double* name

namespace tickwire::web {
namespace {

// The module has one thread, and never calls out in the middle of a tape.
constinit InputTape input;
constinit OutputTape output;

struct Client {
    ClientCore core;
    SceneWriter scene;
    /// TypeScript sends only the properties that change.
    std::optional<Record> held_input;
};

TimePoint at(double now_ms) {
    return TimePoint{from_milliseconds(now_ms)};
}

template <class T>
const double* reply(const T& value) {
    output.clear();
    output.write(value);
    return output.data();
}

/// Ends every call that may give the core something to do, so that it takes no second call to find out.
const double* append_report(ClientCore& core, double now_ms) {
    while (const auto command = core.poll(at(now_ms))) output.write(command);
    output.write(false);
    output.write(core.deadline());
    output.write(core.state());
    output.write(core.avatar());
    return output.data();
}

const double* report(ClientCore& core, double now_ms) {
    output.clear();
    return append_report(core, now_ms);
}

/// Reads a list of properties, each as its index and its value.
void read_changes(Record& record) {
    for (auto count = input.read<std::size_t>(); count > 0; --count) {
        const Kind::Slot& slot = record.kind().slots()[input.read<std::size_t>()];
        if (slot.is_blob()) {
            input.read(record.blobs()[slot.offset]);
        } else {
            for (double& number : record.numbers().subspan(slot.offset, slot.width())) input.read(number);
        }
    }
}

}  // namespace

TICKWIRE_EXPORT(reserve_input)(std::size_t cells) {
    return input.reserve(cells);
}

/// Gives an optional error, and failing that the client's address, which `client_destroy` frees.
TICKWIRE_EXPORT(client_create)() {
    auto options = input.read<ClientOptions>();
    if (const auto error = check(options.smoothing)) return reply(error);
    output.clear();
    output.write(false);
    output.write(std::bit_cast<std::uintptr_t>(new Client{ClientCore{std::move(options)}}));
    return output.data();
}

TICKWIRE_EXPORT(client_destroy)(Client* client) {
    delete client;
    return nullptr;
}

TICKWIRE_EXPORT(client_poll)(Client* client, double now_ms) {
    return report(client->core, now_ms);
}

TICKWIRE_EXPORT(client_handle_open)(Client* client, double now_ms) {
    client->core.handle_open(at(now_ms));
    return report(client->core, now_ms);
}

TICKWIRE_EXPORT(client_handle_message)(Client* client, double now_ms) {
    client->core.handle_message(input.read<wire::ServerMessage>(), at(now_ms));
    return report(client->core, now_ms);
}

TICKWIRE_EXPORT(client_handle_close)(Client* client, double now_ms) {
    client->core.handle_close(input.read<Closure>(), at(now_ms));
    return report(client->core, now_ms);
}

TICKWIRE_EXPORT(client_leave)(Client* client, double now_ms) {
    client->core.leave();
    return report(client->core, now_ms);
}

/// This and the next two need a room that has been joined.
TICKWIRE_EXPORT(client_sample)(Client* client, double now_ms) {
    output.clear();
    client->scene.write(client->core.sample(at(now_ms)), client->core.room()->schema, output);
    return append_report(client->core, now_ms);
}

TICKWIRE_EXPORT(client_set_input)(Client* client) {
    Record changed = client->held_input.value_or(Record{client->core.room()->schema.input});
    read_changes(changed);
    const auto error = client->core.set_input(changed);
    if (!error) client->held_input = std::move(changed);
    return reply(error);
}

TICKWIRE_EXPORT(client_room)(const Client* client) {
    return reply(*client->core.room());
}

TICKWIRE_EXPORT(client_stats)(const Client* client) {
    return reply(client->core.stats());
}

TICKWIRE_EXPORT(client_closure)(const Client* client) {
    return reply(client->core.closure());
}

}  // namespace tickwire::web
