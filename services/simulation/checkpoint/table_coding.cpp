#include "services/simulation/checkpoint/table_coding.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/simulation/checkpoint/damage.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tickwire {
namespace {

/// Copies one property from the row that starts at `first_number` and `first_blob`.
void copy_property(const v1::Checkpoint::Table& table, std::size_t first_number, std::size_t first_blob,
                   const Kind::Slot& from, Record& record, const Kind::Slot& to) {
    if (!to.is_blob()) {
        std::copy_n(table.numbers().data() + first_number + from.offset, to.width(),
                    &record.numbers()[to.offset]);
        require_intact(to.is_smoothed() || std::isfinite(record.numbers()[to.offset]),
                       "an integer is not finite");
        return;
    }
    Blob blob = from_proto(table.blobs(static_cast<int>(first_blob + from.offset)));
    require_intact(blob.index() == record.blobs()[to.offset].index(), "'" + to.name + "' is not of its type");
    record.blobs()[to.offset] = std::move(blob);
}

}  // namespace

v1::Checkpoint::Table table_of(const Kind& kind) {
    v1::Checkpoint::Table table;
    to_proto(kind, *table.mutable_kind());
    return table;
}

void append(v1::Checkpoint::Table& table, const Record& record, EntityId id, std::uint32_t teleports) {
    table.add_ids(id);
    table.add_teleports(teleports);
    table.mutable_numbers()->Add(record.numbers().begin(), record.numbers().end());
    for (const Blob& blob : record.blobs()) to_proto(blob, *table.add_blobs());
}

std::vector<Entity> rows_of(const v1::Checkpoint::Table& table, const Kind& kind) {
    const Kind saved = from_proto(table.kind());
    const auto rows = static_cast<std::size_t>(table.ids_size());
    require_intact(rows <= limits::entities && table.teleports_size() == table.ids_size() &&
                       std::cmp_equal(table.numbers_size(), rows * saved.number_count()) &&
                       std::cmp_equal(table.blobs_size(), rows * saved.blob_count()),
                   "the values of '" + kind.name() + "' do not fit its properties");

    std::vector<Entity> entities;
    entities.reserve(rows);
    for (int row = 0; row < table.ids_size(); ++row)
        entities.emplace_back(table.ids(row), kind, table.teleports(row));
    for (const Kind::Slot& to : kind.slots()) {
        const Kind::Slot* from = saved.find(to.name);
        if (from == nullptr || from->type != to.type || from->list != to.list) continue;
        for (std::size_t row = 0; row < rows; ++row)
            copy_property(table, row * saved.number_count(), row * saved.blob_count(), *from, entities[row],
                          to);
    }
    return entities;
}

Record only_row_of(const v1::Checkpoint::Table& table, const Kind& kind) {
    require_intact(table.ids_size() == 1, "a record is missing");
    return std::move(rows_of(table, kind).front());
}

}  // namespace tickwire
