#pragma once

#include "clients/core/wire/messages.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace tickwire::wire {

[[nodiscard]] std::string encode(const ClientMessage& message);

/// Empty for a message of a later version of the protocol, which is to be dropped.
[[nodiscard]] std::optional<ServerMessage> decode(std::string_view bytes);

}  // namespace tickwire::wire
