#pragma once

#include <tickwire/v1/bus.pb.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A RoomMessage that is too large for the bus travels in fragments. If one is lost, the message is.

namespace tickwire {

inline constexpr std::size_t max_room_message_bytes = std::size_t{12} * 1024 * 1024;

/// Appends serialized RoomMessages of at most `max_bytes` that make up this one. `serial` tells it from the
/// sender's other messages.
void add_fragments(std::string_view message, std::uint64_t serial, std::size_t max_bytes,
                   std::vector<std::string>& messages);

class FragmentJoiner {
public:
    /// Returns the message once its last fragment has come.
    [[nodiscard]] std::optional<std::string> add(const v1::Fragment& fragment);

private:
    std::uint64_t serial_ = 0;
    std::string bytes_;
};

}  // namespace tickwire
