#pragma once

#include <google/protobuf/arena.h>

#include <array>
#include <cstddef>
#include <string_view>

namespace tickwire {

/// A message that lives for one call. It and its parts are laid end to end, beginning on the stack, where an
/// ordinary message allocates each by itself. Moving or swapping a part in or out makes a copy.
template <class Message>
class Transient {
public:
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the block is raw memory.
    Transient() : arena_(block_.data(), block_.size()) {}

    [[nodiscard]] bool parse(std::string_view bytes) {
        return message_->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    }

    [[nodiscard]] Message& operator*() { return *message_; }
    [[nodiscard]] Message* operator->() { return message_; }

private:
    /// Enough for the snapshot of a few dozen entities.
    alignas(std::max_align_t) std::array<char, 16'384> block_;
    google::protobuf::Arena arena_;
    Message* message_ = google::protobuf::Arena::CreateMessage<Message>(&arena_);
};

}  // namespace tickwire
