// The items of lists and maps from outside: exact, as from a host or a checkpoint, and quantized, as from a
// client or a server.

#include "proto/mapping/mapping.hpp"
#include "proto/model/values/conversion.hpp"
#include "services/simulation/checkpoint/table_coding.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/caravan.hpp"

namespace tickwire::fuzz {
namespace {

namespace caravan = testing::caravan;

void require_usable(const Record& record) {
    require(record.get(caravan::crates).size() == record.size(caravan::crates), "a list can be read");
    for (const auto& [key, crates] : record.get(caravan::depots))
        require(record.get(caravan::depots, key) == crates, "each key of a map can be found");
    const auto again = dequantize(record.kind(), quantize(record));
    require(again && !check(*again), "what passes its check can be sent");
}

void run_items(std::string_view input) {
    static const Kind kind = caravan::trader();
    const auto message = parse<v1::Values>(input);
    if (!message) return;
    const Quantized values = from_proto(*message);
    if (const auto received = dequantize(kind, values)) require_usable(*received);

    if (values.blobs.size() != kind.blob_count()) return;
    Record exact{kind};
    std::ranges::copy(values.blobs, exact.blobs().begin());
    const bool is_sound = !check(exact);
    if (is_sound) require_usable(exact);

    Record restored{kind};
    for (const Kind::Slot& slot : kind.slots()) {
        const auto error =
            convert(slot, {exact.numbers(), exact.blobs()}, slot, {restored.numbers(), restored.blobs()});
        require(!error || !is_sound, "what passes its check can be restored");
    }
}

Inputs item_seeds() {
    const Record record = caravan::loaded(1);
    Quantized values = quantize(record);
    v1::Values quantized;
    to_proto(values, quantized);
    values.blobs.assign(record.blobs().begin(), record.blobs().end());
    v1::Values exact;
    to_proto(values, exact);
    return {quantized.SerializeAsString(), exact.SerializeAsString()};
}

/// The saved kind is as untrusted as the values. A game's own record is read with that very kind.
void run_tables(std::string_view input) {
    const auto table = parse<v1::Checkpoint::Table>(input);
    if (!table) return;
    for (const Kind& kind : {caravan::trader(), from_proto(table->kind())}) {
        std::vector<Entity> rows;
        try {
            rows = rows_of(*table, kind);
        } catch (const std::runtime_error&) {
            continue;
        }
        for (const Entity& row : rows) {
            if (!check(row) && kind == caravan::trader()) require_usable(row);
        }
    }
}

Inputs table_seeds() {
    constexpr Field<std::int64_t> account{"account"};
    Record older{Kind{"trader", {account}}};
    older.set(account, INT64_MAX - 1);
    Inputs inputs;
    for (const Record& record : {caravan::loaded(1), older}) {
        v1::Checkpoint::Table table = table_of(record.kind());
        append(table, record);
        inputs.push_back(table.SerializeAsString());
    }
    return inputs;
}

}  // namespace

const Target items{"items", item_seeds, run_items};
const Target tables{"tables", table_seeds, run_tables};

}  // namespace tickwire::fuzz
