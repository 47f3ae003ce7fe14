#include "services/console/watch/cost_meter.hpp"

#include "proto/codec/blob_coding.hpp"
#include "proto/codec/series.hpp"

#include <algorithm>

namespace tickwire {
namespace {

/// The bits of the series of `value(i)` at `index(i)`, for each `i` below `count`. A series of zeros counts
/// as nothing, since it is written only because another has changed.
std::size_t series_bits(std::size_t count, std::size_t length, const auto& index, const auto& value) {
    std::vector<Series::Entry> entries;
    for (std::size_t i = 0; i < count; ++i) {
        if (const std::int64_t number = value(i); number != 0) entries.push_back({index(i), number});
    }
    return entries.empty() ? 0 : Series{entries, length}.bits();
}

/// What a slot takes when the table's rows are written in full.
std::size_t whole_bits(const Table& table, const Kind::Slot& slot) {
    std::size_t bits = 0;
    for (std::size_t c = slot.offset; c < slot.offset + slot.width(); ++c) {
        const std::size_t rows = table.size();
        bits += series_bits(rows, rows, std::identity{}, [&](auto row) { return table.values(row)[c]; });
        bits += series_bits(rows, rows, std::identity{}, [&](auto row) { return table.steps(row)[c]; });
    }
    BitWriter writer;
    for (std::size_t row = 0; slot.is_blob() && row < table.size(); ++row)
        write_blob(writer, *table.blobs(row)[slot.offset]);
    return bits + 8 * writer.bytes().size();
}

std::size_t delta_bits(const Shape& shape, const TableDelta& delta, const Kind::Slot& slot) {
    std::size_t bits = whole_bits(delta.added, slot);
    const std::size_t width = shape.columns.size();
    const auto row = [&](std::size_t i) { return delta.moved[i]; };
    for (std::size_t c = slot.offset; c < slot.offset + slot.width(); ++c) {
        const auto step = [&](std::size_t i) { return delta.steps[i * width + c]; };
        const auto change = [&](std::size_t i) {
            return shape.columns[c].difference(step(i), delta.previous_steps[i * width + c]);
        };
        // Steady motion has no changes, and takes the two bits that say so.
        const std::size_t steps = series_bits(delta.moved.size(), delta.kept_count, row, step);
        const std::size_t changes = series_bits(delta.moved.size(), delta.kept_count, row, change);
        if (steps > 0) bits += 1 + std::min(steps, std::max<std::size_t>(changes, 1));
    }
    BitWriter writer;
    for (const TableDelta::BlobChange& change : delta.blobs) {
        if (slot.is_blob() && change.column == slot.offset)
            write_blob_patch(writer, *change.before, *change.after);
    }
    return bits + 8 * writer.bytes().size();
}

/// Each of a kind's slots is in one of the kind's tables, and blank in the others.
bool carries(const Shape& shape, const Kind::Slot& slot) {
    return slot.audience() == shape.audience;
}

}  // namespace

CostMeter::CostMeter(const Replica& replica, TimePoint now)
    : replica_(replica), editor_(replica.layout(), 0, /*is_restricted=*/true), start_(now) {
    apply_changes();
}

void CostMeter::update(TimePoint now) {
    apply_changes();
    if (seconds_.empty() || now - seconds_.back().start >= std::chrono::seconds{1}) begin_second(now);
    const std::span<const Shape> shapes = replica_.layout().shapes();
    for (std::size_t table = 0; table < shapes.size(); ++table) {
        const TableDelta& delta = editor_.deltas()[table];
        const std::span<const Kind::Slot> slots = shapes[table].kind.slots();
        for (std::size_t s = 0; !delta.is_empty() && s < slots.size(); ++s) {
            if (carries(shapes[table], slots[s]))
                seconds_.back().bits[table][s] += delta_bits(shapes[table], delta, slots[s]);
        }
    }
}

std::vector<CostMeter::Cost> CostMeter::costs(TimePoint now) const {
    // The span starts where a counted second does, or a steady cost would seem to rise and fall.
    const auto recent = std::ranges::lower_bound(seconds_, now - window, {}, &Second::start);
    const TimePoint from = recent != seconds_.begin() && recent != seconds_.end()
                               ? std::min(recent->start, now - window + std::chrono::seconds{1})
                               : std::max(start_, now - window);
    const double span = std::max(to_seconds(now - from), 1.0);

    std::vector<Cost> all;
    const std::span<const Shape> shapes = replica_.layout().shapes();
    for (std::size_t table = 0; table < shapes.size(); ++table) {
        const std::span<const Kind::Slot> slots = shapes[table].kind.slots();
        for (std::size_t s = 0; s < slots.size(); ++s) {
            if (!carries(shapes[table], slots[s])) continue;
            std::size_t bits = 0;
            for (auto second = recent; second != seconds_.end(); ++second) bits += second->bits[table][s];
            all.push_back({&shapes[table].kind, &slots[s], static_cast<double>(bits) / 8 / span,
                           static_cast<double>(whole_bits(editor_.chunk().tables[table], slots[s])) / 8});
        }
    }
    std::ranges::sort(all, {}, [](const Cost& cost) {
        return std::tuple{-cost.bytes_per_second, -cost.whole_bytes, cost.kind, cost.slot};
    });
    return all;
}

void CostMeter::apply_changes() {
    const ChunkLayout& layout = replica_.layout();
    const auto for_each_table = [&](std::size_t kind, const auto& edit) {
        edit(kind);
        if (kind != layout.room_table()) std::ranges::for_each(layout.overlays(kind), edit);
    };
    for (const Replica::Change& change : replica_.changes()) {
        if (const Replica::Entity* entity = change.after) {
            for_each_table(entity->placement.kind,
                           [&](std::size_t table) { editor_.put(table, entity->row(), entity->ending_age); });
        } else {
            for_each_table(change.before->kind, [&](std::size_t table) {
                editor_.remove(table, change.id, /*is_destroyed=*/true);
            });
        }
    }
    editor_.commit();
}

void CostMeter::begin_second(TimePoint now) {
    // One second from before the window stays, to show that the watch began earlier.
    while (seconds_.size() > 1 && seconds_[1].start < now - window) seconds_.pop_front();
    Second& second = seconds_.emplace_back(Second{.start = now});
    for (const Shape& shape : replica_.layout().shapes()) second.bits.emplace_back(shape.kind.slots().size());
}

}  // namespace tickwire
