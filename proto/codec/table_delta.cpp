#include "proto/codec/table_delta.hpp"

#include "proto/codec/blob_coding.hpp"
#include "proto/codec/series.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>

// A delta has three parts: which rows there are now, how the kept rows changed, and the added rows in full.
// Each `write_` below is followed by the `read_` that mirrors it.

namespace tickwire {
namespace {

using Numbers = std::vector<std::int64_t>;
using KeptRows = std::span<const RowChanges::Kept>;
using AddedRows = std::span<const std::size_t>;

/// Writes the count, and then each number's gap from the previous number, less 1. The first number is written
/// as it is.
void write_ascending(BitWriter& writer, const std::vector<std::uint64_t>& numbers) {
    writer.write_number(numbers.size());
    std::uint64_t least = 0;
    for (const std::uint64_t number : numbers) {
        writer.write_number(number - least);
        least = number + 1;
    }
}

std::vector<std::uint64_t> read_ascending(BitReader& reader, std::size_t max_count, std::uint64_t end) {
    std::vector<std::uint64_t> numbers(reader.read_count(max_count));
    std::uint64_t least = 0;
    for (std::uint64_t& number : numbers) {
        const std::uint64_t gap = reader.read_number();
        if (gap >= end - least) reader.fail();
        if (reader.failed()) return {};
        number = least + gap;
        least = number + 1;
    }
    return numbers;
}

void write_rows(BitWriter& writer, const RowChanges& changes, const Table& base, const Table& next,
                const Table& whole) {
    write_ascending(writer, {changes.removed.begin(), changes.removed.end()});
    for (const std::size_t row : changes.removed) writer.write_bit(!whole.row_of(base.ids()[row]));
    std::vector<EntityId> added;
    added.reserve(changes.added.size());
    for (const std::size_t row : changes.added) added.push_back(next.ids()[row]);
    write_ascending(writer, added);
}

std::vector<EntityId> read_rows(BitReader& reader, const Table& base, std::size_t max_rows,
                                std::vector<EntityId>& destroyed) {
    std::vector<EntityId> removed = read_ascending(reader, base.size(), base.size());
    for (EntityId& row : removed) {
        row = base.ids()[static_cast<std::size_t>(row)];
        if (reader.read_bit()) destroyed.push_back(row);
    }
    std::vector<EntityId> kept;
    std::ranges::set_difference(base.ids(), removed, std::back_inserter(kept));

    const std::vector<EntityId> added = read_ascending(reader, max_rows, limits::integer + 1);
    std::vector<EntityId> ids;
    std::ranges::set_union(kept, added, std::back_inserter(ids));
    if (ids.size() > max_rows) reader.fail();
    return ids;
}

/// Writes each column as the rows' steps (first order) or as the changes in their steps (second order),
/// whichever is shorter.
void write_kept_numbers(BitWriter& writer, const Shape& shape, KeptRows rows, const Table& base,
                        const Table& next) {
    Numbers steps(rows.size());
    Numbers changes(rows.size());
    for (std::size_t c = 0; c < shape.columns.size(); ++c) {
        for (std::size_t i = 0; i < rows.size(); ++i) {
            steps[i] = next.steps(rows[i].after)[c];
            changes[i] = shape.columns[c].difference(steps[i], base.steps(rows[i].before)[c]);
        }
        const Series first{steps};
        const Series second = first.is_zero() ? first : Series{changes};
        const bool is_second = second.bits() < first.bits();
        writer.write_bit(is_second);
        (is_second ? second : first).write(writer);
    }
}

void read_kept_numbers(BitReader& reader, const Shape& shape, KeptRows rows, const Table& base, Table& next) {
    Numbers residuals(rows.size());
    for (std::size_t c = 0; c < shape.columns.size(); ++c) {
        const Column column = shape.columns[c];
        const bool is_second = reader.read_bit();
        Series::read(reader, residuals);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const auto [before, after] = rows[i];
            const std::int64_t old_value = base.values(before)[c];
            const std::int64_t predicted = column.sum(old_value, is_second ? base.steps(before)[c] : 0);
            next.values(after)[c] = column.sum(predicted, residuals[i]);
            next.steps(after)[c] = column.difference(next.values(after)[c], old_value);
        }
    }
}

/// For each blob property: which of the rows changed it, then their new values.
void write_kept_blobs(BitWriter& writer, const Shape& shape, KeptRows rows, const Table& base,
                      const Table& next) {
    for (std::size_t b = 0; b < shape.blobs.size(); ++b) {
        std::vector<std::uint64_t> changed;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (next.blobs(rows[i].after)[b] != base.blobs(rows[i].before)[b]) changed.push_back(i);
        }
        write_ascending(writer, changed);
        for (const std::uint64_t i : changed) write_blob(writer, next.blobs(rows[i].after)[b]);
    }
}

void read_kept_blobs(BitReader& reader, const Shape& shape, KeptRows rows, const Table& base, Table& next) {
    for (std::size_t b = 0; b < shape.blobs.size(); ++b) {
        for (const auto [before, after] : rows) next.blobs(after)[b] = base.blobs(before)[b];
        for (const std::uint64_t i : read_ascending(reader, rows.size(), rows.size())) {
            read_blob(reader, next.blobs(rows[i].after)[b]);
        }
    }
}

/// Writes the steps too, so that a reader that starts from this row predicts the same as one that has had the
/// row all along.
void write_added(BitWriter& writer, const Shape& shape, AddedRows rows, const Table& next) {
    Numbers numbers(rows.size());
    for (std::size_t c = 0; c < shape.columns.size(); ++c) {
        for (std::size_t i = 0; i < rows.size(); ++i) numbers[i] = next.values(rows[i])[c];
        Series{numbers}.write(writer);
        for (std::size_t i = 0; i < rows.size(); ++i) numbers[i] = next.steps(rows[i])[c];
        Series{numbers}.write(writer);
    }
    for (const std::size_t row : rows) {
        for (const Blob& blob : next.blobs(row)) write_blob(writer, blob);
    }
}

void read_added(BitReader& reader, const Shape& shape, AddedRows rows, Table& next) {
    Numbers numbers(rows.size());
    for (std::size_t c = 0; c < shape.columns.size(); ++c) {
        Series::read(reader, numbers);
        for (std::size_t i = 0; i < rows.size(); ++i) next.values(rows[i])[c] = numbers[i];
        Series::read(reader, numbers);
        for (std::size_t i = 0; i < rows.size(); ++i) next.steps(rows[i])[c] = numbers[i];
    }
    for (const std::size_t row : rows) {
        for (Blob& blob : next.blobs(row)) read_blob(reader, blob);
    }
}

}  // namespace

void write_delta(BitWriter& writer, const Shape& shape, const Table& base, const Table& next,
                 const Table& whole) {
    const RowChanges changes{base.ids(), next.ids()};
    write_rows(writer, changes, base, next, whole);
    if (!changes.kept.empty()) {
        write_kept_numbers(writer, shape, changes.kept, base, next);
        write_kept_blobs(writer, shape, changes.kept, base, next);
    }
    if (!changes.added.empty()) write_added(writer, shape, changes.added, next);
}

Table read_delta(BitReader& reader, const Shape& shape, const Table& base, std::size_t max_rows,
                 std::vector<EntityId>& destroyed) {
    Table next{shape};
    const std::vector<EntityId> ids = read_rows(reader, base, max_rows, destroyed);
    if (reader.failed()) return next;
    for (const EntityId id : ids) next.append(id, shape.blobs);

    const RowChanges changes{base.ids(), ids};
    if (!changes.kept.empty()) {
        read_kept_numbers(reader, shape, changes.kept, base, next);
        read_kept_blobs(reader, shape, changes.kept, base, next);
    }
    if (!changes.added.empty()) read_added(reader, shape, changes.added, next);
    return next;
}

}  // namespace tickwire
