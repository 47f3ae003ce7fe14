#include "clients/core/wire/client_limits.hpp"

#include "proto/model/values/value_check.hpp"
#include "proto/model/wire_size.hpp"

namespace tickwire {

std::size_t sent_bytes(const Quantized& values) {
    return max_wire_size(values.numbers) + max_wire_size(values.blobs);
}

std::optional<Error> check_client_limits(const Kind& kind, const Quantized& values, const char* what) {
    for (const Kind::Slot& slot : kind.slots()) {
        if (!slot.is_blob()) continue;
        const Blob& blob = values.blobs[slot.offset];
        std::span<const std::string> strings;
        if (const auto* data = std::get_if<std::string>(&blob)) strings = {data, 1};
        if (const auto* items = std::get_if<std::vector<std::string>>(&blob)) strings = *items;
        for (const std::string& bytes : strings) {
            if (bytes.size() <= limits::string_bytes) continue;
            const char* unit = slot.list || slot.has_items() ? "bytes in one item" : "bytes";
            return Error{too_large(slot.name, bytes.size(), unit, limits::string_bytes).in(kind).message +
                         " from a client"};
        }
    }
    if (sent_bytes(values) <= max_sent_bytes) return std::nullopt;
    return Error{std::string{what} + " may take at most 16 KiB, not " + std::to_string(sent_bytes(values)) +
                 " bytes"};
}

}  // namespace tickwire
