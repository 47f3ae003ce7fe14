#include "clients/core/ownership/owned_entities.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>

namespace tickwire {
namespace {

constexpr std::string_view upload_prefix = "_set_";

bool is_upload(const Kind& event) {
    return event.name().starts_with(upload_prefix);
}

/// Of a kind of entity, the player may own as many as the upload's `_slot` has values.
double slot_count(const Kind& entity, const Kind& event) {
    const Kind::Slot* slot = event.find("_slot");
    const bool fits = slot != nullptr && is_upload(event) &&
                      std::string_view{event.name()}.substr(upload_prefix.size()) == entity.name() &&
                      entity.number_count() >= UploadSlot::entity_extras &&
                      entity.number_count() + UploadSlot::upload_extras ==
                          event.number_count() + UploadSlot::entity_extras &&
                      entity.blob_count() == event.blob_count();
    return fits ? slot->max + 1 : 0;
}

/// Leaves room for a whole round of uploads, and then still some for the player's own events.
bool is_backed_up(const EventOutbox& outbox) {
    return outbox.size() >= limits::unconfirmed_events / 2;
}

std::optional<Error> check_uploadable(const Record& values) {
    std::size_t bytes = 0;
    for (const Blob& blob : values.blobs()) bytes += EventOutbox::size_of(blob);
    if (bytes > OwnedEntities::max_blob_bytes)
        return Error{"an entity's strings, bytes and lists may take at most 1 KiB"};
    return check(values);
}

}  // namespace

OwnedEntities::OwnedEntities(const Schema& schema) {
    for (const Kind& entity : schema.entities) {
        for (const Kind& event : schema.events) {
            const double count = slot_count(entity, event);
            for (std::size_t i = 0; static_cast<double>(i) < count && slots_.size() < max_slots; ++i)
                slots_.emplace_back(entity, event, i);
        }
    }
}

std::optional<Error> OwnedEntities::spawn(const Record& values, const UploadOptions& options, TimePoint now) {
    if (auto error = check_uploadable(values)) return error;

    // The oldest, since the last entity of a slot is drawn from it until the server has removed that.
    UploadSlot* chosen = nullptr;
    for (UploadSlot& slot : slots_) {
        if (slot.is_free() && slot.values().is(values.kind()) && (!chosen || slot.key() < chosen->key()))
            chosen = &slot;
    }
    if (!chosen) return Error{"the player already has the maxPerPlayer of '" + values.kind().name() + "'"};
    chosen->spawn(++newest_, values, options, now);
    return std::nullopt;
}

UploadSlot* OwnedEntities::find(Key key) {
    const auto slot = std::ranges::find(slots_, key, &UploadSlot::key);
    return slot == slots_.end() || slot->is_free() ? nullptr : &*slot;
}

std::optional<Error> OwnedEntities::set(UploadSlot& slot, const Record& values, TimePoint now) {
    auto error = check_uploadable(values);
    if (!error) slot.set(values, now);
    return error;
}

void OwnedEntities::resend() {
    for (UploadSlot& slot : slots_) slot.resend();
}

void OwnedEntities::upload(EventOutbox& outbox, const Schema& schema, TimePoint now) {
    if (is_backed_up(outbox)) return;
    for (UploadSlot& slot : slots_) {
        // Only a schema whose uploads are unlike its entities can make this fail.
        if (slot.due() <= now) std::ignore = outbox.add(slot.take_upload(now), schema);
    }
}

TimePoint OwnedEntities::deadline(const EventOutbox& outbox) const {
    TimePoint first = TimePoint::max();
    if (is_backed_up(outbox)) return first;
    for (const UploadSlot& slot : slots_) first = std::min(first, slot.due());
    return first;
}

bool OwnedEntities::intercept(const Record& event) {
    if (!is_supported() || !is_upload(event.kind())) return false;
    for (UploadSlot& slot : slots_) corrections_ += slot.handle_correction(event) ? 1 : 0;
    return true;
}

void OwnedEntities::draw_over(Scene& scene, PlayerId player) {
    if (newest_ == 0) return;
    for (Entity& entity : scene.entities) {
        const std::span<const double> numbers = entity.numbers();
        const bool is_mine = numbers.size() >= UploadSlot::entity_extras &&
                             numbers[numbers.size() - UploadSlot::entity_extras] == player;
        if (!is_mine) continue;
        for (UploadSlot& slot : slots_) slot.draw_over(entity);
    }
}

}  // namespace tickwire
