#pragma once

#include "proto/codec/quantize.hpp"

#include <tickwire/room_info.hpp>

#include <tickwire/v1/client.pb.h>

#include <optional>
#include <string_view>

// Between protobuf's generated messages and the plain types, which must also build without libprotobuf.

namespace tickwire {

template <class Message>
[[nodiscard]] std::optional<Message> parse(std::string_view bytes) {
    Message message;
    if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return std::nullopt;
    return message;
}

void to_proto(const Kind& kind, v1::Kind& message);
/// The result has not been checked.
[[nodiscard]] Kind from_proto(const v1::Kind& message);

void to_proto(const RoomInfo& room, v1::Welcome& message);

/// The results have not been checked.
[[nodiscard]] Schema from_proto(const v1::Schema& message);
[[nodiscard]] RoomInfo from_proto(const v1::Welcome& message);

void to_proto(const Quantized& values, v1::Values& message);
[[nodiscard]] Quantized from_proto(const v1::Values& message);

void to_proto(const Blob& blob, v1::Blob& message);
[[nodiscard]] Blob from_proto(const v1::Blob& message);

/// Quantizes. The record must have passed `check`.
void to_proto(const Record& record, v1::Values& message);

}  // namespace tickwire
