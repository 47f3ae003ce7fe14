#include "services/simulation/publishing/state_writer.hpp"

#include "proto/codec/shape.hpp"
#include "proto/mapping/mapping.hpp"

#include <algorithm>

namespace tickwire {
namespace {

/// Adds rows to a publication. Those of one kind must come together.
class RowWriter {
public:
    RowWriter(const Schema& schema, v1::Publication& publication)
        : schema_(schema), publication_(publication) {}

    void add(const ChangeLog::Entry& entry, const Record* earlier) {
        add_entity(entry.kind, entry.published, entry.access, entry.steering, earlier);
    }

    /// A writer takes either endings or other rows.
    void add(const ChangeLog::Ending& ending, Frame frame) {
        add_entity(ending.kind, ending.entity, ending.access, {}, nullptr);
        rows_->add_ending_ages(
            static_cast<std::uint32_t>(std::clamp<Frame>(frame - ending.frame, 0, UINT32_MAX)));
    }

    void add_room(const Record& room, const Record* earlier) {
        add(schema_.entities.size(), 0, room, earlier);
        rows_->add_numbers(0);
    }

private:
    void add_entity(std::size_t kind, const Entity& entity, const Access& access,
                    std::span<const std::int64_t> steering, const Record* earlier) {
        const std::uint32_t row = add(kind, entity.id(), entity, earlier);
        const std::size_t width = steering_width(entity.kind(), schema_);
        for (std::size_t i = 0; i < width; ++i) rows_->add_numbers(steering.empty() ? 0 : steering[i]);
        rows_->add_numbers(entity.teleports());
        if (access == Access{}) return;
        v1::Publication::Rows::Access& added = *rows_->add_accesses();
        added.set_row(row);
        added.set_owner(access.owner);
        if (!access.group.empty()) added.set_group(access.group);
        added.set_always_visible(access.is_always_visible);
    }

    /// Returns the row's index. The columns after the record's own are left to the caller.
    std::uint32_t add(std::size_t kind, EntityId id, const Record& record, const Record* earlier) {
        if (rows_ == nullptr || rows_->kind() != kind) {
            rows_ = publication_.add_rows();
            rows_->set_kind(static_cast<std::uint32_t>(kind));
        }
        const auto row = static_cast<std::uint32_t>(rows_->ids_size());
        rows_->add_ids(id);

        auto& numbers = *rows_->mutable_numbers();
        const int start = numbers.size();
        numbers.Resize(start + static_cast<int>(record.numbers().size()), 0);
        quantize(record, {numbers.mutable_data() + start, record.numbers().size()});

        if (!record.blobs().empty()) add_blobs(row, record, earlier);
        return row;
    }

    void add_blobs(std::uint32_t row, const Record& record, const Record* earlier) {
        for (const Kind::Slot& slot : record.kind().slots()) {
            if (!slot.is_blob()) continue;
            const Blob& blob = record.blobs()[slot.offset];
            const auto is_empty = [](const auto& value) { return value.empty(); };
            if (earlier != nullptr ? blob == earlier->blobs()[slot.offset] : std::visit(is_empty, blob))
                continue;
            v1::Publication::Rows::Cell& cell = *rows_->add_blobs();
            cell.set_row(row);
            cell.set_column(static_cast<std::uint32_t>(slot.offset));
            to_proto(quantize(slot, blob), *cell.mutable_blob());
        }
    }

    const Schema& schema_;
    v1::Publication& publication_;
    v1::Publication::Rows* rows_ = nullptr;
};

}  // namespace

void write_changes(const Schema& schema, const ChangeLog& log, const ChangeLog::Changes& changes,
                   v1::Publication& publication) {
    publication.mutable_removed()->Add(changes.despawned.begin(), changes.despawned.end());
    RowWriter writer{schema, publication};
    for (const auto& [entry, earlier] : changes.entities)
        writer.add(*entry, earlier ? &changes.undo.entities[*earlier] : nullptr);
    if (changes.earlier_room) writer.add_room(log.published_room(), &*changes.earlier_room);
}

void write_endings(const Schema& schema, const ChangeLog::Changes& changes, Frame frame,
                   v1::Publication& publication) {
    RowWriter writer{schema, publication};
    for (const ChangeLog::Ending& ending : changes.endings) writer.add(ending, frame);
}

void write_whole(const Schema& schema, const ChangeLog& log, v1::Publication& publication) {
    std::vector<const ChangeLog::Entry*> entries;
    log.for_each_published([&](const ChangeLog::Entry& entry) { entries.push_back(&entry); });
    std::ranges::sort(entries, {}, [](const auto* entry) { return std::pair{entry->kind, entry->id}; });

    publication.set_is_whole(true);
    RowWriter writer{schema, publication};
    for (const ChangeLog::Entry* entry : entries) writer.add(*entry, nullptr);
    writer.add_room(log.published_room(), nullptr);
}

}  // namespace tickwire
