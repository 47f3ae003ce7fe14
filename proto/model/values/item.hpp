#pragma once

#include <tickwire/field.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// An item of a list or map is a serialized message: a `Record` of host.proto if its numbers are doubles, and
// `Values` of state.proto if they are quantized.

namespace tickwire {

template <class Number>
[[nodiscard]] std::string encode_item(std::span<const Number> numbers, std::span<const Blob> blobs);

/// False unless the bytes hold exactly as many numbers and blobs as the spans, and each blob that is set has
/// the alternative that its place in `blobs` has.
template <class Number>
[[nodiscard]] bool decode_item(std::string_view bytes, std::span<Number> numbers, std::span<Blob> blobs);

}  // namespace tickwire
