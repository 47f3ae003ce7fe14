#include "services/simulation/checkpoint/table_coding.hpp"

#include "proto/mapping/mapping.hpp"
#include "proto/model/detail.hpp"
#include "proto/model/values/conversion.hpp"
#include "services/simulation/checkpoint/damage.hpp"

#include <tickwire/limits.hpp>

#include <map>
#include <utility>

namespace tickwire {
namespace {

/// Gives an integer, or an int64 that was saved as an integer, the bits that its double has lost.
void restore_exact(std::uint64_t bits, double rounded, Record& record, const Kind::Slot& to) {
    const auto as_signed = static_cast<std::int64_t>(bits);
    require_intact(rounded == (rounded < 0 ? static_cast<double>(as_signed) : static_cast<double>(bits)),
                   "'" + to.name + "' is not the integer that was saved");
    if (to.type == Type::int64) {
        record.set(Field<Int64>{to.name}, as_signed);
    } else if (rounded < 0) {
        record.set(Field<std::int64_t>{to.name}, as_signed);
    } else {
        record.set(Field<std::uint64_t>{to.name}, bits);
    }
}

/// Converts a table's rows from the kind that was saved to another.
class RowReader {
public:
    RowReader(const v1::Checkpoint::Table& table, const Kind& saved, const Kind& kind)
        : table_(table), saved_(saved), blobs_(saved.blob_count()) {
        for (const Kind::Slot& to : kind.slots()) {
            // The kind of a game's own record is unchecked, and may have a name twice.
            if (kind.find(to.name) != &to) continue;
            const Kind::Slot* from = saved.find(to.name);
            if (from != nullptr && is_convertible(*from, to)) matches_.emplace_back(from, &to);
        }
        for (const auto& exact : table.exact_integers()) exact_bits_.emplace(exact.index(), exact.bits());
    }

    void read(std::size_t row, Record& record) {
        const std::size_t first = row * saved_.number_count();
        const std::span numbers{table_.numbers().data() + first, saved_.number_count()};
        for (std::size_t i = 0; i < blobs_.size(); ++i)
            blobs_[i] = from_proto(table_.blobs(static_cast<int>(row * blobs_.size() + i)));

        for (const auto& [from, to] : matches_) {
            if (const auto error = convert(*from, {numbers, blobs_}, *to, {record.numbers(), record.blobs()}))
                throw_damaged(error->message);
            if (from->type != Type::integer || from->list) continue;
            if (const auto exact = exact_bits_.find(first + from->offset); exact != exact_bits_.end())
                restore_exact(exact->second, numbers[from->offset], record, *to);
        }
    }

private:
    const v1::Checkpoint::Table& table_;
    const Kind& saved_;
    std::vector<std::pair<const Kind::Slot*, const Kind::Slot*>> matches_;
    std::map<std::uint64_t, std::uint64_t> exact_bits_;
    std::vector<Blob> blobs_;
};

}  // namespace

v1::Checkpoint::Table table_of(const Kind& kind) {
    v1::Checkpoint::Table table;
    to_proto(kind, *table.mutable_kind());
    return table;
}

void append(v1::Checkpoint::Table& table, const Record& record, EntityId id, std::uint32_t teleports) {
    table.add_ids(id);
    table.add_teleports(teleports);
    for (std::size_t i = 0; i < record.numbers().size(); ++i) {
        const detail::ExactInteger* exact = ExactIntegers::at(record, i);
        if (exact == nullptr) continue;
        v1::Checkpoint::ExactInteger& added = *table.add_exact_integers();
        added.set_index(static_cast<std::size_t>(table.numbers_size()) + i);
        added.set_bits(exact->bits);
    }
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
    RowReader reader{table, saved, kind};
    for (int row = 0; row < table.ids_size(); ++row)
        reader.read(static_cast<std::size_t>(row),
                    entities.emplace_back(table.ids(row), kind, table.teleports(row)));
    return entities;
}

Record only_row_of(const v1::Checkpoint::Table& table, const Kind& kind) {
    require_intact(table.ids_size() == 1, "a record is missing");
    return std::move(rows_of(table, kind).front());
}

}  // namespace tickwire
