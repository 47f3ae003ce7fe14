#pragma once

#include "services/simulation/input_queue.hpp"
#include "services/simulation/stats.hpp"

#include <tickwire/game.hpp>

#include <tickwire/v1/state.pb.h>

#include <map>
#include <memory>

namespace tickwire {

/// Runs one Game: feeds it its players' inputs, steps it, and writes its world as protobuf.
/// Whatever the Game throws passes through.
class GameRunner {
public:
    /// The definition and the counters must outlive this.
    GameRunner(const GameDefinition& definition, Rates rates, SimulationStats& counters);

    void join(PlayerId id);
    void leave(PlayerId id);
    void handle_inputs(PlayerId id, const v1::Inputs& inputs);

    void tick(Frame frame);

    /// Throws, naming the entity and the property, if the Game has left a value that cannot be sent.
    void write_state(v1::State& state) const;
    void write_personal(PlayerId id, v1::Personal& personal) const;

    [[nodiscard]] std::size_t player_count() const { return seats_.size(); }

private:
    struct Seat {
        Player player;
        InputQueue inputs;
    };

    const Schema& schema_;
    SimulationStats& counters_;
    Record neutral_input_;
    World world_;
    std::map<PlayerId, Seat> seats_;
    /// Last, since it refers to the world and the players until it is destroyed.
    std::unique_ptr<Game> game_;
};

}  // namespace tickwire
