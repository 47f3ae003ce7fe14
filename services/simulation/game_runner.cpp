#include "services/simulation/game_runner.hpp"

#include "proto/mapping/mapping.hpp"

#include <stdexcept>

namespace tickwire {

GameRunner::GameRunner(const GameDefinition& definition, Rates rates, SimulationStats& counters)
    : schema_(definition.schema),
      counters_(counters),
      neutral_input_(as_received(Record{schema_.input})),
      world_(schema_, rates),
      game_(definition.create(world_)) {
    if (!game_) misuse("create returned no Game");
}

void GameRunner::join(PlayerId id) {
    Seat& seat = seats_.emplace(id, Seat{{.id = id}, InputQueue{world_.rates()}}).first->second;
    game_->join(seat.player);
}

void GameRunner::leave(PlayerId id) {
    game_->leave(seats_.at(id).player);
    seats_.erase(id);
}

void GameRunner::handle_inputs(PlayerId id, const v1::Inputs& inputs) {
    InputQueue& queue = seats_.at(id).inputs;
    std::uint64_t number = inputs.first();
    for (const v1::Input& input : inputs.items()) {
        std::optional<Record> values = dequantize(schema_.input, from_proto(input.values()));
        counters_.inputs_refused += values ? queue.push(number, *std::move(values)) : 1;
        ++number;
    }
}

void GameRunner::tick(Frame frame) {
    world_.frame_ = frame;
    for (auto& [id, seat] : seats_) {
        const InputQueue::Turn turn = seat.inputs.tick();
        for (int i = 0; i < turn.inputs; ++i) game_->apply_input(seat.player, seat.inputs.pop());
        if (turn.is_idle) game_->apply_input(seat.player, neutral_input_);
    }
    game_->tick();
}

void GameRunner::write_state(v1::State& state) const {
    state.set_frame(static_cast<std::uint64_t>(world_.frame()));
    if (const auto error = check(world_.room())) throw std::runtime_error("the room's " + error->message);
    to_proto(world_.room(), *state.mutable_room());
    for (const auto& [id, entity] : world_.entities()) {
        if (const auto error = check(entity)) {
            throw std::runtime_error("entity " + std::to_string(id) + ": " + error->message);
        }
        to_proto(schema_, entity, *state.add_entities());
    }
}

void GameRunner::write_personal(PlayerId id, v1::Personal& personal) const {
    const Seat& seat = seats_.at(id);
    personal.set_avatar(seat.player.avatar);
    personal.set_last_input(seat.inputs.last_settled());
}

}  // namespace tickwire
