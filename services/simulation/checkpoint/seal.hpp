#pragma once

#include <tickwire/schema.hpp>
#include <tickwire/state.hpp>

#include <tickwire/v1/checkpoint.pb.h>

#include <string>
#include <string_view>
#include <vector>

// The stored form of a room. Whatever reads here is safe on any bytes, and throws std::runtime_error, naming
// the cause, for those that it cannot use.

namespace tickwire {

inline constexpr std::uint32_t checkpoint_version = 1;

/// A serialized SealedCheckpoint.
[[nodiscard]] std::string seal(const v1::Checkpoint& checkpoint);
[[nodiscard]] v1::Checkpoint unseal(std::string_view bytes);

[[nodiscard]] v1::Checkpoint::Table table_of(const Kind& kind);
void append(v1::Checkpoint::Table& table, const Record& record, EntityId id = 0, std::uint32_t teleports = 0);

/// The table's rows as today's kind has them. Properties are matched by name and type, so those that the game
/// has gained since are zero, and those that it has lost are left out.
[[nodiscard]] std::vector<Entity> rows_of(const v1::Checkpoint::Table& table, const Kind& kind);
/// The same for a table of one row.
[[nodiscard]] Record only_row_of(const v1::Checkpoint::Table& table, const Kind& kind);

}  // namespace tickwire
