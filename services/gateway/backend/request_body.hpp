#pragma once

#include <tickwire/error.hpp>

#include <tickwire/v1/placing.pb.h>

#include <string_view>
#include <variant>

namespace tickwire {

enum class RoomAction { create, reserve, update, close };

/// Reads the JSON of a back end's request. An empty body is an empty object. The command has not been
/// checked against all its limits, and a seat may have neither a sub nor a key.
[[nodiscard]] std::variant<v1::RoomCommand, Error> read_request_body(RoomAction action,
                                                                     std::string_view body);

}  // namespace tickwire
