#pragma once

#include <tickwire/state.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace tickwire::free_game {

/// Added to each kind of entity.
inline constexpr Field<PlayerId> owner{"owner"};
/// Added to each kind of event that is relayed.
inline constexpr Field<PlayerId> sender{"sender"};

/// What clients and the server add to a kind's own properties. docs/no-server-code.md explains each.
namespace upload {
inline constexpr Field<std::size_t> slot{"_slot"};
inline constexpr Field<std::int64_t> key{"_key"};
inline constexpr Field<bool> gone{"_gone"};
inline constexpr Field<std::int64_t> corrections{"_corrections"};
inline constexpr Field<std::int64_t> show_ms{"_show"};
inline constexpr Field<std::int64_t> began_ms{"_began"};
inline constexpr Field<std::int64_t> ended_ms{"_ended"};

inline constexpr std::string_view prefix = "_set_";
inline constexpr std::size_t added_properties = 7;
/// Of all kinds together. Uploading more at once would fill a client's queue of events.
inline constexpr std::size_t max_slots = 64;
/// Of one entity, as `blob_bytes` counts them.
inline constexpr std::size_t max_blob_bytes = 1024;
}  // namespace upload

/// A kind of entity that players may own.
struct KindRules {
    KindRules(const std::string& name, const std::vector<Property>& properties, std::size_t most,
              double speed);

    /// The property `position`, if it is a vec2 or a vec3.
    [[nodiscard]] const Kind::Slot* position() const;

    /// These work on entities and uploads alike. A vec2 has a z of 0, and no position is the origin.
    [[nodiscard]] Vec3 position_in(const Record& record) const;
    void set_position(Record& record, Vec3 place) const;

    /// The values of the entity that an upload describes.
    [[nodiscard]] Record values_in(const Record& event, PlayerId player) const;

    Kind entity;
    /// The event with which an owner uploads, and the server corrects.
    Kind upload;
    std::size_t max_per_player;
    /// Of the position, in its units a second.
    double top_speed;
};

/// All that a schema file says.
struct Rules {
    std::vector<KindRules> kinds;
    /// Each has its `sender`.
    std::vector<Kind> relayed;
    View view;
    std::size_t capacity = 64;

    [[nodiscard]] Schema schema() const;
};

/// These two are at least the sizes on the wire: the text, and 10 bytes for each number, string and list.
[[nodiscard]] std::size_t blob_bytes(const Record& record);
[[nodiscard]] std::size_t total_bytes(const Record& record);

}  // namespace tickwire::free_game
