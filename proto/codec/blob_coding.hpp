#pragma once

#include "proto/codec/bit_stream.hpp"
#include "proto/codec/shape.hpp"

namespace tickwire {

void write_blob(BitWriter& writer, const Blob& blob);

/// Writes how to make `after` of `before`, which is of the same alternative. The bits follow the items that
/// differ, and within a string the bytes from the first difference to the last.
void write_blob_patch(BitWriter& writer, const Blob& before, const Blob& after);

// Both fail the reader on a blob that the column does not accept.
[[nodiscard]] SharedBlob read_blob(BitReader& reader, const BlobColumn& column);
[[nodiscard]] SharedBlob read_blob_patch(BitReader& reader, const BlobColumn& column, const Blob& before);

}  // namespace tickwire
