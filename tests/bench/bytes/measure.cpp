// Sends a scene through the gateway's coder and the client's decoder, checks what arrives, and prints totals
// as JSON. Run by tickwire.mjs, which says what standard input holds.

#include "clients/core/snapshots/snapshot_decoder.hpp"
#include "clients/core/wire/messages.hpp"
#include "services/gateway/snapshots/snapshot_coder.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <stdexcept>

namespace tickwire {
namespace {

using Stopwatch = std::chrono::steady_clock;
using Durations = std::vector<std::chrono::nanoseconds>;

constexpr int frames_per_snapshot = 3;
constexpr int numbers_per_entity = 3;

struct Totals {
    /// Summed over the snapshots, as are the next three.
    std::size_t entities = 0;
    std::size_t chunks = 0;
    std::size_t payload_bytes = 0;
    std::size_t framed_bytes = 0;
    /// Of each snapshot.
    Durations encoding;
    Durations decoding;
};

/// In nanoseconds. Unlike a sum, it is not swayed by the few snapshots during which another process ran.
std::int64_t median(Durations durations) {
    std::ranges::sort(durations);
    return durations.at(durations.size() / 2).count();
}

template <class Number>
Number read() {
    Number number{};
    if (!(std::cin >> number)) throw std::runtime_error{"the scene ends early"};
    return number;
}

v1::State read_state(std::uint64_t frame, std::size_t entities) {
    v1::State state;
    state.set_frame(frame);
    for (EntityId id = 1; id <= entities; ++id) {
        v1::Entity& entity = *state.add_entities();
        entity.set_id(id);
        for (int i = 0; i < numbers_per_entity; ++i)
            entity.mutable_values()->add_numbers(read<std::int64_t>());
    }
    return state;
}

/// Of a frame from a server, which has no mask (RFC 6455, section 5.2).
std::size_t websocket_header_size(std::size_t message_size) {
    if (message_size < 126) return 2;
    return message_size < 65536 ? 4 : 10;
}

/// Throws if any differs from the state.
std::size_t count_faithful_entities(const SnapshotDecoder& decoder, const v1::State& state) {
    std::size_t count = 0;
    for (const SnapshotDecoder::DecodedChunk& entry : decoder.chunks()) {
        const Table& table = entry.chunk.tables.front();
        for (std::size_t row = 0; row < table.size(); ++row, ++count) {
            const auto& sent = state.entities().at(static_cast<int>(table.ids()[row] - 1)).values().numbers();
            if (!std::ranges::equal(table.values(row).first(numbers_per_entity), sent))
                throw std::runtime_error{"an entity arrived changed"};
        }
    }
    return count;
}

Totals measure() {
    const auto snapshots = read<std::size_t>();
    const auto entities = read<std::size_t>();
    const Schema schema{
        .entities = {{"mover", {Field<Vec2>{"position"}, Field<Angle>{"heading", full_turn / 256}}}},
        .view = {.radius = read<double>()}};
    GatewayStats counters;
    SnapshotCoder coder{schema, counters};
    SnapshotDecoder decoder{schema};
    Viewer viewer;
    Totals totals;
    for (std::size_t i = 0; i < snapshots; ++i) {
        const v1::State state = read_state(i * frames_per_snapshot, entities);
        const auto start = Stopwatch::now();
        if (!coder.advance(state)) throw std::runtime_error{"the coder refused a state"};
        const std::string_view bytes = coder.snapshot_for(viewer, i > 0);
        const auto encoded = Stopwatch::now();
        const auto snapshot = std::get<wire::Snapshot>(wire::decode(bytes).value());
        if (!decoder.decode(snapshot)) throw std::runtime_error{"the decoder refused a snapshot"};
        const auto decoded = Stopwatch::now();

        const std::size_t received = count_faithful_entities(decoder, state);
        if (schema.view.radius == 0 && received != entities) throw std::runtime_error{"an entity is missing"};
        if (i == 0) continue;
        totals.entities += received;
        totals.chunks += snapshot.chunks.size();
        for (const std::string& chunk : snapshot.chunks) totals.payload_bytes += chunk.size();
        totals.framed_bytes += websocket_header_size(bytes.size()) + bytes.size();
        totals.encoding.push_back(encoded - start);
        totals.decoding.push_back(decoded - encoded);
    }
    return totals;
}

}  // namespace
}  // namespace tickwire

int main() try {
    std::ios::sync_with_stdio(false);
    const auto totals = tickwire::measure();
    std::cout << R"({"entities":)" << totals.entities << R"(,"chunks":)" << totals.chunks
              << R"(,"payloadBytes":)" << totals.payload_bytes << R"(,"framedBytes":)" << totals.framed_bytes
              << R"(,"encodeNs":)" << tickwire::median(totals.encoding) << R"(,"decodeNs":)"
              << tickwire::median(totals.decoding) << "}\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
