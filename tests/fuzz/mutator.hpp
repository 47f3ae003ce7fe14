#pragma once

#include <string>

namespace tickwire::fuzz {

/// One of libFuzzer's own changes.
[[nodiscard]] std::string mutate_bytes(std::string bytes);

/// Changes, repeats, adds or drops one field of any protobuf message, however deep, and mends the lengths
/// around it. Changes to bytes alone would nearly all end in protobuf's parser.
[[nodiscard]] std::string mutate_message(const std::string& bytes, unsigned seed);

}  // namespace tickwire::fuzz
