#pragma once

#include <google/protobuf/arena.h>

#include <optional>
#include <string_view>
#include <vector>

namespace tickwire {

/// Parses one message after another into the same block, which grows to fit the largest. `Transient` is for
/// small messages, and has a fixed block on the stack. Reusing a message would not do, since protobuf frees
/// its submessages when it is cleared. Strings of more than 15 bytes still allocate.
class ScratchArena {
public:
    /// Null if the bytes do not parse. The message, and all else in its arena, lives until the next call.
    template <class Message>
    [[nodiscard]] Message* parse(std::string_view bytes) {
        auto* message = google::protobuf::Arena::CreateMessage<Message>(&renew());
        return message->ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ? message : nullptr;
    }

private:
    google::protobuf::Arena& renew();

    std::vector<char> block_;
    std::optional<google::protobuf::Arena> arena_;
};

}  // namespace tickwire
