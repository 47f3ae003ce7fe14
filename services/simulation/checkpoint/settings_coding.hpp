#pragma once

#include <tickwire/text_map.hpp>

#include <tickwire/v1/checkpoint.pb.h>

namespace tickwire {

/// Leaves default settings out, so that the first release can read the checkpoint of a room that has none.
inline void save_settings(const v1::RoomSettings& settings, const TextMap& metadata,
                          v1::Checkpoint& checkpoint) {
    if (settings.ByteSizeLong() > 0) *checkpoint.mutable_settings() = settings;
    for (const auto& [name, value] : metadata) {
        v1::Checkpoint::Seat::Option& saved = *checkpoint.add_metadata();
        saved.set_name(name);
        saved.set_value(value);
    }
}

[[nodiscard]] inline TextMap read_metadata(const v1::Checkpoint& checkpoint) {
    TextMap metadata;
    for (const auto& saved : checkpoint.metadata()) metadata.emplace(saved.name(), saved.value());
    return metadata;
}

}  // namespace tickwire
