#include "clients/core/wire/messages.hpp"

#include "clients/core/wire/serialization.hpp"

namespace tickwire::wire {

std::string encode(const ClientMessage& message) {
    return serialize(message);
}

std::optional<ServerMessage> decode(std::string_view bytes) {
    return deserialize<ServerMessage>(bytes);
}

}  // namespace tickwire::wire
