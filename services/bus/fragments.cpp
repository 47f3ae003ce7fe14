#include "services/bus/fragments.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

void add_fragments(std::string_view message, std::uint64_t serial, std::size_t max_bytes,
                   std::vector<std::string>& messages) {
    constexpr std::size_t framing_bytes = 48;
    const std::size_t step = std::max(max_bytes, 2 * framing_bytes) - framing_bytes;
    for (std::size_t offset = 0; offset < message.size(); offset += step) {
        v1::RoomMessage wrapper;
        v1::Fragment& fragment = *wrapper.mutable_fragment();
        fragment.set_serial(serial);
        fragment.set_offset(offset);
        fragment.set_is_last(offset + step >= message.size());
        fragment.set_data(std::string{message.substr(offset, step)});
        messages.push_back(wrapper.SerializeAsString());
    }
}

std::optional<std::string> FragmentJoiner::add(const v1::Fragment& fragment) {
    if (fragment.offset() == 0 && fragment.serial() != serial_) {
        serial_ = fragment.serial();
        bytes_.clear();
    }
    if (fragment.serial() != serial_ || fragment.offset() != bytes_.size() ||
        bytes_.size() + fragment.data().size() > max_room_message_bytes) {
        return std::nullopt;
    }
    bytes_ += fragment.data();
    if (!fragment.is_last()) return std::nullopt;
    return std::exchange(bytes_, {});
}

}  // namespace tickwire
