#pragma once

#include "proto/codec/bit_stream.hpp"
#include "proto/codec/table.hpp"

namespace tickwire {

/// Writes what turns `base` into `next`. The steps of rows in both must have been derived from `base`.
/// `whole` is the table that `next` was cut from, and tells which removed rows have only gone elsewhere.
void write_delta(BitWriter& writer, const Shape& shape, const Table& base, const Table& next,
                 const Table& whole);

/// The result is meaningless if the reader has failed, as it does when there are over `max_rows` rows.
[[nodiscard]] Table read_delta(BitReader& reader, const Shape& shape, const Table& base, std::size_t max_rows,
                               std::vector<EntityId>& destroyed);

}  // namespace tickwire
