#pragma once

#include "proto/codec/bit_stream.hpp"

#include <tickwire/record.hpp>

namespace tickwire {

/// A length, then the bytes or items.
void write_blob(BitWriter& writer, const Blob& blob);

/// Replaces the value, keeping its alternative. Fails the reader on anything beyond the limits.
void read_blob(BitReader& reader, Blob& blob);

}  // namespace tickwire
