#pragma once

#include "proto/codec/bit_stream.hpp"
#include "proto/codec/table.hpp"

namespace tickwire {

/// Writes the delta from `base` to `next`. The steps of the rows in both must have been derived from `base`.
/// `whole` is the full table that `next` is a part of: a removed row that is still in `whole` has only moved
/// to another chunk.
void write_delta(BitWriter& writer, const Shape& shape, const Table& base, const Table& next,
                 const Table& whole);

/// The result is meaningless if the reader has failed. More than `max_rows` rows fail the reader.
[[nodiscard]] Table read_delta(BitReader& reader, const Shape& shape, const Table& base, std::size_t max_rows,
                               std::vector<EntityId>& destroyed);

}  // namespace tickwire
