#include "services/gateway/limits/client_limits.hpp"

#include <tickwire/v1/client.pb.h>

namespace tickwire {
namespace {

std::size_t longest_string(const v1::Values& values) {
    std::size_t longest = 0;
    for (const v1::Blob& blob : values.blobs()) {
        longest = std::max(longest, blob.data().size());
        for (const std::string& item : blob.strings().items()) longest = std::max(longest, item.size());
    }
    return longest;
}

std::size_t longest_string(const v1::Update& update) {
    std::size_t longest = 0;
    for (const v1::Input& input : update.inputs().items())
        longest = std::max(longest, longest_string(input.values()));
    for (const v1::Event& event : update.events().items())
        longest = std::max(longest, longest_string(event.values()));
    return longest;
}

std::size_t longest_string(const v1::Join& join) {
    std::size_t longest = 0;
    for (const auto& option : join.options())
        longest = std::max({longest, option.first.size(), option.second.size()});
    return longest;
}

}  // namespace

std::optional<Closure> check_string_sizes(const v1::ClientMessage& message, std::size_t max_bytes) {
    const bool is_join = message.has_join();
    if ((is_join ? longest_string(message.join()) : longest_string(message.update())) <= max_bytes)
        return std::nullopt;
    const std::string what = is_join ? "a join option" : "a string in an input or event";
    return Closure{CloseCode::message_too_large,
                   what + " may have at most " + std::to_string(max_bytes) + " bytes"};
}

}  // namespace tickwire
