#pragma once

#include "proto/codec/quantize.hpp"

#include <cstddef>
#include <optional>

namespace tickwire {

/// The most that one event, request or input may take. A message then always has room for one of each.
inline constexpr std::size_t max_sent_bytes = std::size_t{16} * 1024;

/// An upper bound of the size on the wire.
[[nodiscard]] std::size_t sent_bytes(const Quantized& values);

/// Checks `max_sent_bytes`, and that no string, and no item of a list or map, exceeds `limits::string_bytes`:
/// a server closes the connection for that, whatever the schema allows in the other direction. `what` is such
/// as "an event".
[[nodiscard]] std::optional<Error> check_client_limits(const Kind& kind, const Quantized& values,
                                                       const char* what);

}  // namespace tickwire
