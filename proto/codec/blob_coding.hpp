#pragma once

#include "proto/codec/bit_stream.hpp"

#include <tickwire/record.hpp>

namespace tickwire {

/// A length, then the bytes or items.
void write_blob(BitWriter& writer, const Blob& blob);

/// Overwrites the blob, whose current alternative says what type to read. Fails the reader on a value beyond
/// the limits.
void read_blob(BitReader& reader, Blob& blob);

}  // namespace tickwire
