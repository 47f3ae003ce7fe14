#include "proto/mapping/mapping.hpp"
#include "proto/model/detail.hpp"
#include "services/simulation/checkpoint/seal.hpp"
#include "services/simulation/driver/local_game.hpp"
#include "services/simulation/world/state_writer.hpp"
#include "services/simulation/world/world_internals.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <stdexcept>

namespace tickwire {
namespace {

using SavedOptions = google::protobuf::RepeatedPtrField<v1::Checkpoint::Seat::Option>;

void write(const TextMap& options, SavedOptions& saved) {
    for (const auto& [name, value] : options) {
        v1::Checkpoint::Seat::Option& option = *saved.Add();
        option.set_name(name);
        option.set_value(value);
    }
}

TextMap read(const SavedOptions& saved) {
    TextMap options;
    for (const auto& option : saved) options.emplace(option.name(), option.value());
    return options;
}

/// The game would step with it before the first snapshot checks it.
void require_fit(const Record& record) {
    if (const auto error = check(record)) throw std::runtime_error("it is damaged: " + error->message);
}

}  // namespace

std::optional<v1::Checkpoint> LocalGame::save() const {
    const std::optional<Record> memory = game_->save();
    if (!memory) return std::nullopt;

    v1::Checkpoint checkpoint;
    checkpoint.set_frame(static_cast<std::uint64_t>(world_.frame()));
    append(*checkpoint.mutable_game() = table_of(memory->kind()), *memory);
    append(*checkpoint.mutable_room() = table_of(schema().room), world_.room());
    for (const Kind& kind : schema().entities) *checkpoint.add_entities() = table_of(kind);
    for (const auto& [id, entity] : world_.entities()) {
        const auto kind = static_cast<int>(index_of(entity.kind(), schema().entities).value());
        append(*checkpoint.mutable_entities(kind), entity, id, entity.teleports());
    }
    for (const auto& [player, entity] : world_.internals_->ownerships) {
        v1::Checkpoint::Ownership& ownership = *checkpoint.add_ownerships();
        ownership.set_player(player);
        ownership.set_entity(entity);
    }
    for (const EntityId id : world_.internals_->always_visible) checkpoint.add_always_visible(id);
    for (const auto& [id, seat] : seats()) {
        v1::Checkpoint::Seat& saved = *checkpoint.add_seats();
        saved.set_player(id);
        saved.set_avatar(seat.player.avatar);
        saved.set_connected(seat.player.is_connected);
        saved.set_last_input(seat.inputs.last_consumed());
        saved.set_last_event_handled(seat.last_event_handled);
        write(seat.player.options, *saved.mutable_options());
        write(seat.player.claims, *saved.mutable_claims());
    }
    return checkpoint;
}

void LocalGame::restore(const v1::Checkpoint& checkpoint, bool was_handed_over) {
    restore_world(checkpoint);
    snapshot_frame_ = snapshot_after(world_.frame(), world_.rates());
    std::vector<Player*> players;
    for (const v1::Checkpoint::Seat& saved : checkpoint.seats()) {
        Seat seat{.player = {.id = saved.player(),
                             .options = read(saved.options()),
                             .claims = read(saved.claims()),
                             .avatar = saved.avatar(),
                             .is_connected = saved.connected()},
                  .inputs = InputQueue{world_.rates(), was_handed_over ? saved.last_input() : 0},
                  .last_event_handled = was_handed_over ? saved.last_event_handled() : 0};
        const auto [added, is_new] = seats().emplace(saved.player(), std::move(seat));
        if (!is_new || saved.player() == 0) throw std::runtime_error("it is damaged: a player's id is wrong");
        players.push_back(&added->second.player);
    }
    // What a Game announces when it is created was announced when the room opened.
    std::erase_if(world_.internals_->commands,
                  [](const command::Any& command) { return std::holds_alternative<command::Send>(command); });
    game_->restore(only_row_of(checkpoint.game(), from_proto(checkpoint.game().kind())), players);
}

void LocalGame::restore_world(const v1::Checkpoint& checkpoint) {
    world_.frame_ = world_.internals_->completed = static_cast<Frame>(checkpoint.frame());
    world_.room_ = only_row_of(checkpoint.room(), schema().room);
    require_fit(world_.room_);
    world_.entities_.clear();
    for (const v1::Checkpoint::Table& table : checkpoint.entities()) {
        const auto kind = std::ranges::find(schema().entities, table.kind().name(), &Kind::name);
        if (kind == schema().entities.end()) continue;
        for (Entity& entity : rows_of(table, *kind)) {
            require_fit(entity);
            const EntityId id = entity.id();
            if (id == 0 || id >= world_.next_id_ || world_.entities_.size() == limits::entities ||
                !world_.entities_.emplace(id, std::move(entity)).second) {
                throw std::runtime_error("it is damaged: an entity's id is wrong");
            }
        }
    }
    world_.internals_->always_visible = {checkpoint.always_visible().begin(),
                                         checkpoint.always_visible().end()};
    world_.internals_->ownerships.clear();
    for (const auto& ownership : checkpoint.ownerships())
        world_.internals_->ownerships.emplace(ownership.player(), ownership.entity());
}

}  // namespace tickwire
