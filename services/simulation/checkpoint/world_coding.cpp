#include "services/simulation/checkpoint/world_coding.hpp"

#include "proto/mapping/mapping.hpp"
#include "proto/model/detail.hpp"
#include "services/simulation/checkpoint/damage.hpp"
#include "services/simulation/checkpoint/table_coding.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// Snapshots check values too, but the Game would tick with a bad value before the first snapshot.
void require_valid_values(const Record& record) {
    if (const auto error = check(record)) throw_damaged(error->message);
}

World::Entities read_entities(const v1::Checkpoint& checkpoint, const Schema& schema, EntityId next_id) {
    World::Entities entities;
    for (const v1::Checkpoint::Table& table : checkpoint.entities()) {
        const auto kind = std::ranges::find(schema.entities, table.kind().name(), &Kind::name);
        if (kind == schema.entities.end()) continue;
        for (Entity& entity : rows_of(table, *kind)) {
            require_valid_values(entity);
            const EntityId id = entity.id();
            require_intact(
                id != 0 && id < next_id && !entities.contains(id) && entities.size() < limits::entities,
                "an entity's id is wrong");
            entities.emplace(id, std::move(entity));
        }
    }
    return entities;
}

Visibility read_visibility(const v1::Checkpoint& checkpoint) {
    Visibility visibility;
    for (const auto& ownership : checkpoint.ownerships())
        visibility.ownerships.emplace(ownership.player(), ownership.entity());
    visibility.always_visible.insert(checkpoint.always_visible().begin(), checkpoint.always_visible().end());
    return visibility;
}

}  // namespace

void save_world(const WorldState& state, v1::Checkpoint& checkpoint) {
    const World& world = state.world();
    const Schema& schema = state.schema();
    checkpoint.set_frame(static_cast<std::uint64_t>(world.frame()));
    append(*checkpoint.mutable_room() = table_of(schema.room), world.room());
    for (const Kind& kind : schema.entities) *checkpoint.add_entities() = table_of(kind);
    for (const auto& [id, entity] : world.entities()) {
        const auto kind = static_cast<int>(index_of(entity.kind(), schema.entities).value());
        append(*checkpoint.mutable_entities(kind), entity, id, entity.teleports());
    }
    for (const auto& [player, entity] : state.visibility().ownerships) {
        v1::Checkpoint::Ownership& ownership = *checkpoint.add_ownerships();
        ownership.set_player(player);
        ownership.set_entity(entity);
    }
    for (const EntityId id : state.visibility().always_visible) checkpoint.add_always_visible(id);
}

void restore_world(const v1::Checkpoint& checkpoint, WorldState& state) {
    Record room = only_row_of(checkpoint.room(), state.schema().room);
    require_valid_values(room);
    state.reset(static_cast<Frame>(checkpoint.frame()), std::move(room),
                read_entities(checkpoint, state.schema(), state.next_id()), read_visibility(checkpoint));
}

void save_game_record(const Record& record, v1::Checkpoint& checkpoint) {
    append(*checkpoint.mutable_game() = table_of(record.kind()), record);
}

Record read_game_record(const v1::Checkpoint& checkpoint) {
    return only_row_of(checkpoint.game(), from_proto(checkpoint.game().kind()));
}

}  // namespace tickwire
