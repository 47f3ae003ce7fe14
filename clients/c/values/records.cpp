#include "clients/c/values/records.hpp"

#include "proto/model/detail.hpp"
#include "proto/model/values/value_check.hpp"

namespace tickwire::capi {

void RecordSet::Entry::refresh_blobs() const {
    for (std::size_t i = 0; i < blobs.size(); ++i) {
        const Blob& blob = record->blobs()[i];
        const auto* text = std::get_if<std::string>(&blob);
        blobs[i] = {text != nullptr ? text->c_str() : nullptr, static_cast<std::int32_t>(length_of(blob))};
    }
}

RecordSet::Entry RecordSet::entry_for(const Record& record) {
    Entry added{.record = &record, .blobs = blobs_.take(record.blobs().size())};
    added.values = {
        .kind = kinds_(record.kind()), .numbers = record.numbers().data(), .blobs = added.blobs.data()};
    added.refresh_blobs();
    return added;
}

tickwire_values RecordSet::lend(const Record& record) {
    tickwire_values& values = entries_.emplace_back(entry_for(record)).values;
    values.record = {issue_handle()};
    return values;
}

tickwire_values RecordSet::lend(const Entity& entity) {
    lend(static_cast<const Record&>(entity));
    tickwire_values& values = entries_.back().values;
    values.id = entity.id();
    values.teleports = entity.teleports();
    return values;
}

tickwire_values RecordSet::lend_writable(Record& record) {
    const tickwire_values values = lend(record);
    entries_.back().writable = &record;
    return values;
}

tickwire_values RecordSet::lend_writable(Entity& entity) {
    const tickwire_values values = lend(entity);
    entries_.back().writable = entries_.back().entity = &entity;
    return values;
}

void RecordSet::clear() {
    revoke_handles();
    entries_.clear();
    blobs_.clear();
    arrays_.clear();
}

void OwnRecord::assign(Record record) {
    record_ = std::move(record);
    blobs_.clear();
    entries_.assign(1, entry_for(record_));
    entries_.front().writable = &record_;
}

RecordAccess::RecordAccess(tickwire_record handle) : set_(lock<RecordSet>(handle.id)) {
    if (entry().record == nullptr) fail(TICKWIRE_ERROR_HANDLE, "the record's entity has been despawned");
}

Record& RecordAccess::write() const {
    if (entry().writable == nullptr)
        fail(TICKWIRE_ERROR_REFUSED, "the record is read-only: copy it into one of your own");
    return *entry().writable;
}

OwnRecord& RecordAccess::own() const {
    auto* record = dynamic_cast<OwnRecord*>(&*set_);
    if (record == nullptr) fail(TICKWIRE_ERROR_REFUSED, "the record is lent, and not one of your own");
    return *record;
}

const Kind::Slot& RecordAccess::slot(const char* path, bool (*fits)(const Kind::Slot&),
                                     const char* wanted) const {
    const Kind& kind = read().kind();
    const Kind::Slot* found = kind.find(required_text(path, "path"));
    if (found == nullptr) fail(TICKWIRE_ERROR_ARGUMENT, "there is no " + describe(kind, path));
    if (!fits(*found)) fail(TICKWIRE_ERROR_TYPE, describe(kind, path) + " is not " + wanted);
    return *found;
}

}  // namespace tickwire::capi
