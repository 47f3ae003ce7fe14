#pragma once

#include "clients/core/events/event_outbox.hpp"
#include "clients/core/ownership/upload_slot.hpp"

#include <tickwire/scene.hpp>

#include <optional>
#include <vector>

namespace tickwire {

/// The entities that the player spawns and moves in the game `free`. In any other game it has no slots, and
/// does nothing.
class OwnedEntities {
public:
    using Key = UploadSlot::Key;

    static constexpr std::size_t max_slots = 64;
    /// Of one entity's strings, bytes and lists, as `size_of` counts them.
    static constexpr std::size_t max_blob_bytes = 1024;

    explicit OwnedEntities(const Schema& schema);

    /// Whether the game lets clients spawn at all.
    [[nodiscard]] bool is_supported() const { return !slots_.empty(); }

    /// `values` is of one of the schema's kinds of entity. The new entity has the `newest` key.
    [[nodiscard]] std::optional<Error> spawn(const Record& values, const UploadOptions& options,
                                             TimePoint now);
    [[nodiscard]] Key newest() const { return newest_; }

    /// Null once it has been despawned.
    [[nodiscard]] UploadSlot* find(Key key);
    /// `values` is a changed copy of the slot's.
    [[nodiscard]] static std::optional<Error> set(UploadSlot& slot, const Record& values, TimePoint now);

    /// For a room that may have forgotten some uploads.
    void resend();

    /// Adds those that are due, unless the outbox is backed up.
    void upload(EventOutbox& outbox, const Schema& schema, TimePoint now);
    /// `TimePoint::max()` if there is nothing to upload, or no room for it.
    [[nodiscard]] TimePoint deadline(const EventOutbox& outbox) const;

    /// Returns whether the event was a correction, which is not for the scene.
    bool intercept(const Record& event);
    [[nodiscard]] std::uint64_t corrections() const { return corrections_; }

    /// Draws the player's entities as they are here and now, over the server's older word.
    void draw_over(Scene& scene, PlayerId player);

private:
    std::vector<UploadSlot> slots_;
    Key newest_ = 0;
    std::uint64_t corrections_ = 0;
};

}  // namespace tickwire
