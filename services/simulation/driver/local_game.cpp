#include "services/simulation/driver/local_game.hpp"

#include "services/simulation/checkpoint/world_coding.hpp"

namespace tickwire {

LocalGame::LocalGame(const GameDefinition& definition, const DriverOptions& options)
    : state_(definition, options.room_name, options.rates, options.first_id, options.max_entities) {
    state_.use_timers(options.timers);
    game_ = definition.create(state_.world());
    if (!game_) misuse("create returned no Game");
}

bool LocalGame::begin_frame(Frame frame) {
    state_.begin_frame(frame);
    return true;
}

std::optional<v1::Checkpoint> LocalGame::save() const {
    const std::optional<Record> record = game_->save();
    if (!record) return std::nullopt;
    v1::Checkpoint checkpoint;
    save_game_record(*record, checkpoint);
    save_world(state_, checkpoint);
    return checkpoint;
}

void LocalGame::restore(const v1::Checkpoint& checkpoint, std::span<Player* const> players) {
    restore_world(checkpoint, state_);
    snapshots_.schedule_next();
    // The events that the Game's constructor has just sent were already sent when the room first opened.
    std::erase_if(commands(),
                  [](const command::Any& command) { return std::holds_alternative<command::Send>(command); });
    game_->restore(read_game_record(checkpoint), players);
}

}  // namespace tickwire
