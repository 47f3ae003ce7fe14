#pragma once

#include <tickwire/state.hpp>
#include <tickwire/upload_options.hpp>

#include <cstdint>
#include <optional>

namespace tickwire {

/// A place for one entity that the player may own in the game `free`: its values, and when to upload them.
/// An upload states all that the slot holds, so sending one again mends whatever the server has forgotten.
class UploadSlot {
public:
    /// Counts the player's spawns from 1.
    using Key = std::uint32_t;

    /// How many properties the server adds after the game's own: see docs/no-server-code.md.
    static constexpr std::size_t entity_extras = 3;
    static constexpr std::size_t upload_extras = 7;

    /// The vec2 or vec3 that the threshold and corrections are about. Null if there is none.
    [[nodiscard]] static const Kind::Slot* position_of(const Kind& entity);

    UploadSlot(const Kind& entity, Kind upload, std::size_t index);

    void spawn(Key key, const Record& values, const UploadOptions& options, TimePoint now);
    void set(const Record& values, TimePoint now);
    void despawn();
    void resend();

    /// `TimePoint::max()` if the server has been told everything.
    [[nodiscard]] TimePoint due() const;
    [[nodiscard]] Record take_upload(TimePoint now);

    /// Takes the position from an event that refuses a move of this entity. Returns whether it did.
    bool handle_correction(const Record& event);

    /// Gives the local values to one of the player's entities, if it is this one.
    void draw_over(Entity& entity);

    /// 0 if it has never been used.
    [[nodiscard]] Key key() const { return key_; }
    [[nodiscard]] bool is_free() const { return is_gone_; }
    [[nodiscard]] const Record& values() const { return values_; }
    /// 0 until it has been drawn.
    [[nodiscard]] EntityId id() const { return id_; }

private:
    /// Of the numbers that are the game's own.
    [[nodiscard]] std::size_t own_count() const { return values_.numbers().size() - entity_extras; }
    [[nodiscard]] bool is_position(std::size_t number) const {
        return number >= position_begin_ && number < position_end_;
    }
    [[nodiscard]] bool is_urgent() const;
    /// The longest that a change waits for its upload.
    [[nodiscard]] Duration patience() const;

    Kind upload_kind_;
    std::size_t index_;
    std::size_t position_begin_ = 0;
    std::size_t position_end_ = 0;

    Key key_ = 0;
    EntityId id_ = 0;
    bool is_gone_ = true;
    double corrections_ = 0;
    UploadOptions options_;
    Record values_;
    Record sent_;

    bool must_send_ = false;
    TimePoint sent_at_{};
    TimePoint set_at_{};
    /// The last moment at which the entity still was as `sent_`, if it has changed since.
    std::optional<TimePoint> began_;
    TimePoint changed_at_{};
};

}  // namespace tickwire
