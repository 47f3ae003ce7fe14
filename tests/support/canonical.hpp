#pragma once

#include <google/protobuf/message.h>

#include <string>

namespace tickwire::testing {

/// A message as text, without what the client core does not keep: unknown fields, plain states, the first
/// release's owner-only blobs, and whether an empty message was present, where that means nothing.
[[nodiscard]] std::string canonical(const google::protobuf::Message& message);

/// Whether a group, which the client core does not read, may have been among its unknown fields.
[[nodiscard]] bool may_have_group(const google::protobuf::Message& message);

}  // namespace tickwire::testing
