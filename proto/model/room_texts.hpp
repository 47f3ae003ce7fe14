#pragma once

#include <tickwire/error.hpp>
#include <tickwire/text_map.hpp>

#include <optional>

// A room's options and metadata, and the filters on its metadata.

namespace tickwire {

// Each gives the limit that the texts are past, or the rule that a name breaks.

[[nodiscard]] std::optional<Error> check_room_options(const TextMap& options);
[[nodiscard]] std::optional<Error> check_metadata(const TextMap& metadata);
[[nodiscard]] std::optional<Error> check_filter(const TextMap& filter);
[[nodiscard]] std::optional<Error> check_ticket_options(const TextMap& options);

/// Whether the metadata has every value of the filter. An empty value asks for the name to be absent.
[[nodiscard]] bool matches(const TextMap& filter, const TextMap& metadata);

/// From a protobuf map.
[[nodiscard]] TextMap to_text_map(const auto& pairs) {
    TextMap texts;
    for (const auto& pair : pairs) texts.emplace(pair.first, pair.second);
    return texts;
}

}  // namespace tickwire
