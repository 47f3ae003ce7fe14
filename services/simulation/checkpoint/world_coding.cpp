#include "services/simulation/checkpoint/world_coding.hpp"

#include "proto/mapping/mapping.hpp"
#include "proto/model/detail.hpp"
#include "services/simulation/checkpoint/damage.hpp"
#include "services/simulation/checkpoint/settings_coding.hpp"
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

void restore_entities(const v1::Checkpoint& checkpoint, WorldState& state) {
    const Schema& schema = state.schema();
    for (const v1::Checkpoint::Table& table : checkpoint.entities()) {
        const auto kind = std::ranges::find(schema.entities, table.kind().name(), &Kind::name);
        if (kind == schema.entities.end()) continue;
        for (Entity& entity : rows_of(table, *kind)) {
            require_valid_values(entity);
            const EntityId id = entity.id();
            require_intact(id != 0 && (id < state.next_id() || has_step_id(entity)) &&
                               id <= limits::integer && state.world().find(id) == nullptr,
                           "an entity's id is wrong");
            state.put(std::move(entity));
        }
    }
}

void save_access(EntityId id, const Access& access, v1::Checkpoint& checkpoint) {
    if (access.owner != 0) {
        v1::Checkpoint::Ownership& ownership = *checkpoint.add_ownerships();
        ownership.set_player(access.owner);
        ownership.set_entity(id);
    }
    if (!access.group.empty()) {
        v1::Checkpoint::Membership& membership = *checkpoint.add_groups();
        membership.set_group(access.group);
        membership.set_entity(id);
    }
    if (access.is_always_visible) checkpoint.add_always_visible(id);
}

/// An entity that is listed may be gone, with its kind.
void restore_access(const v1::Checkpoint& checkpoint, WorldState& state) {
    World& world = state.world();
    for (const auto& ownership : checkpoint.ownerships()) {
        if (world.find(ownership.entity()) != nullptr)
            state.set_access(ownership.entity(), {ownership.player()});
    }
    for (const auto& membership : checkpoint.groups()) {
        if (world.find(membership.entity()) != nullptr)
            world.set_group(membership.entity(), membership.group());
    }
    for (const EntityId id : checkpoint.always_visible()) {
        if (world.find(id) != nullptr) world.set_always_visible(id, true);
    }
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
        save_access(id, state.log().access(id), checkpoint);
    }
}

void restore_world(const v1::Checkpoint& checkpoint, WorldState& state) {
    Record room = only_row_of(checkpoint.room(), state.schema().room);
    require_valid_values(room);
    state.reset(static_cast<Frame>(checkpoint.frame()));
    state.world().room() = std::move(room);
    state.replace_metadata(read_metadata(checkpoint));
    restore_entities(checkpoint, state);
    restore_access(checkpoint, state);
}

void save_game_record(const Record& record, v1::Checkpoint& checkpoint) {
    append(*checkpoint.mutable_game() = table_of(record.kind()), record);
}

Record read_game_record(const v1::Checkpoint& checkpoint) {
    return only_row_of(checkpoint.game(), from_proto(checkpoint.game().kind()));
}

}  // namespace tickwire
