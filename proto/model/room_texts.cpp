#include "proto/model/room_texts.hpp"

#include "proto/model/detail.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>

namespace tickwire {
namespace {

std::optional<Error> check_texts(const TextMap& texts, const std::string& what, std::size_t max_count,
                                 std::size_t max_total_bytes) {
    const auto excess = [&](std::size_t size, std::size_t limit, const char* unit) {
        return Error{what + " may have at most " + std::to_string(limit) + unit + std::to_string(size)};
    };
    if (texts.size() > max_count) return excess(texts.size(), max_count, " values, not ");
    std::size_t bytes = 0;
    for (const auto& [name, value] : texts) {
        if (!is_valid_name(name)) return Error{"bad name in " + what + ": " + name_rule};
        bytes += name.size() + value.size();
    }
    if (bytes > max_total_bytes) return excess(bytes, max_total_bytes, " bytes, not ");
    return std::nullopt;
}

}  // namespace

std::optional<Error> check_room_options(const TextMap& options) {
    return check_texts(options, "a room's options", limits::room_options, limits::room_option_bytes);
}

std::optional<Error> check_metadata(const TextMap& metadata) {
    return check_texts(metadata, "a room's metadata", limits::metadata, limits::metadata_bytes);
}

std::optional<Error> check_filter(const TextMap& filter) {
    return check_texts(filter, "a filter", limits::metadata, limits::metadata_bytes);
}

std::optional<Error> check_ticket_options(const TextMap& options) {
    return check_texts(options, "a ticket's options", limits::metadata, limits::metadata_bytes);
}

bool matches(const TextMap& filter, const TextMap& metadata) {
    return std::ranges::all_of(filter, [&](const auto& wanted) {
        const auto found = metadata.find(wanted.first);
        return found == metadata.end() ? wanted.second.empty() : found->second == wanted.second;
    });
}

}  // namespace tickwire
