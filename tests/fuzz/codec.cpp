// Chunks and schemas from outside, straight into the codec.

#include "examples/arena/schema.hpp"
#include "proto/mapping/mapping.hpp"
#include "tests/fuzz/menagerie.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/traffic.hpp"

#include <tickwire/limits.hpp>

namespace tickwire::fuzz {
namespace {

constexpr std::size_t max_entities = 100;

void require_whole(const ChunkCodec& codec, const Chunk& chunk) {
    require(chunk.entity_count() <= max_entities, "a chunk keeps to its limit");
    for (std::size_t i = 0; i < chunk.tables.size(); ++i) {
        const Table& table = chunk.tables[i];
        require(std::ranges::adjacent_find(table.ids(), std::greater_equal{}) == table.ids().end(),
                "a table's ids ascend");
        for (std::size_t row = 0; row < table.size(); ++row)
            require_sound(table.entity(codec.shapes()[i], row));
    }
    const auto again = codec.decode(codec.empty(), codec.encode(0, nullptr, chunk, chunk), max_entities);
    require(again && again->chunk == chunk, "a chunk comes through a keyframe unchanged");
}

/// Each message is a chunk, which builds on the last that could be decoded.
void run_deltas(std::string_view input) {
    static const ChunkCodec codec{menagerie(false).schema};
    Chunk held = codec.empty();
    for (const Script::Step& step : read_script(input).steps) {
        const auto* bytes = std::get_if<std::string>(&step);
        if (bytes == nullptr) continue;
        auto decoded =
            codec.decode(ChunkCodec::header_of(*bytes).is_delta ? held : codec.empty(), *bytes, max_entities);
        if (!decoded) continue;
        held = std::move(decoded->chunk);
        require_whole(codec, held);
    }
}

Inputs delta_seeds() {
    testing::Match match = brief_match(menagerie(false));
    Script chunks;
    Inputs inputs;
    for (const Script::Step& step : record_traffic(match, {.game = "menagerie"}).from_server.steps) {
        const auto* bytes = std::get_if<std::string>(&step);
        if (bytes == nullptr) continue;
        const v1::ServerMessage message = parse<v1::ServerMessage>(*bytes).value();
        for (const std::string& chunk : message.snapshot().chunks()) {
            chunks.steps.emplace_back(chunk);
            inputs.push_back(write_script(chunks));
        }
    }
    return inputs;
}

std::string written(const RoomInfo& room) {
    v1::Welcome welcome;
    to_proto(room, welcome);
    return welcome.SerializeAsString();
}

void require_extremes_fit(const Kind& kind) {
    for (const std::int64_t steps : {INT64_MIN, std::int64_t{1}, INT64_MAX}) {
        Record record{kind};
        dequantize(std::vector(kind.number_count(), steps), record);
        require_sound(record);
        for (const std::int64_t number : quantize(record).numbers)
            require(std::abs(number) <= limits::integer, "JavaScript can hold a quantized number");
    }
}

void run_schemas(std::string_view input) {
    const auto welcome = parse<v1::Welcome>(input);
    if (!welcome) return;
    const RoomInfo room = from_proto(*welcome);
    if (check(room.schema)) return;

    const RoomInfo again = from_proto(parse<v1::Welcome>(written(room)).value());
    require(!check(again.schema) && written(again) == written(room), "a schema can be passed on");
    require(again.schema.entities == room.schema.entities, "a client that resumes knows its kinds again");

    const ChunkCodec codec{room.schema};
    Chunk chunk = codec.empty();
    for (std::size_t i = 0; i < chunk.tables.size(); ++i) {
        const Shape& shape = codec.shapes()[i];
        const Quantized values = quantize(filled(Record{shape.kind}, 7));
        require(chunk.tables[i].try_append(shape, i + 1, 0, values.numbers, values.blobs),
                "a kind's record fits its table");
        require_extremes_fit(shape.kind);
    }
    require_whole(codec, chunk);
    require_extremes_fit(room.schema.input);
    for (const Kind& event : room.schema.events) require_extremes_fit(event);
}

Inputs schema_seeds() {
    return {written({.schema = arena::schema}), written({.schema = menagerie(true).schema})};
}

}  // namespace

const Target deltas{"deltas", delta_seeds, run_deltas};
const Target schemas{"schemas", schema_seeds, run_schemas};

}  // namespace tickwire::fuzz
