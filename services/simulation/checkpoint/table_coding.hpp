#pragma once

#include <tickwire/schema.hpp>
#include <tickwire/state.hpp>

#include <tickwire/v1/checkpoint.pb.h>

#include <vector>

namespace tickwire {

/// An empty table for records of this kind.
[[nodiscard]] v1::Checkpoint::Table table_of(const Kind& kind);
void append(v1::Checkpoint::Table& table, const Record& record, EntityId id = 0, std::uint32_t teleports = 0);

/// The table's rows, converted to `kind`, which may differ from the saved kind. Properties, and fields at any
/// depth, are matched by name and type: a new one is zero, and a removed one is left out. Throws if the table
/// is damaged.
[[nodiscard]] std::vector<Entity> rows_of(const v1::Checkpoint::Table& table, const Kind& kind);
/// Like `rows_of`, for a table that must have exactly one row.
[[nodiscard]] Record only_row_of(const v1::Checkpoint::Table& table, const Kind& kind);

}  // namespace tickwire
