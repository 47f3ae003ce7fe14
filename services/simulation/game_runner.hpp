#pragma once

#include "services/simulation/commands.hpp"
#include "services/simulation/input_queue.hpp"
#include "services/simulation/stats.hpp"

#include <tickwire/game.hpp>
#include <tickwire/limits.hpp>

#include <tickwire/v1/checkpoint.pb.h>

#include <deque>
#include <map>
#include <memory>
#include <vector>

namespace tickwire {

/// Runs one Game: feeds it its players' inputs and events, steps it, and writes its world as protobuf.
/// Whatever the Game throws passes through.
class GameRunner {
public:
    /// The definition and the counters must outlive this.
    GameRunner(const GameDefinition& definition, Rates rates, SimulationStats& counters, EntityId first_id,
               std::size_t max_entities = limits::entities);

    /// The answer comes as a command.
    void admit(MemberKey member, const v1::Join& join, const TextMap& claims);
    void join(PlayerId id, TextMap options, TextMap claims);
    [[nodiscard]] const TextMap& claims_of(PlayerId id) const { return seats_.at(id).player.claims; }
    void set_connected(PlayerId id, bool is_connected) { seats_.at(id).player.is_connected = is_connected; }
    void leave(PlayerId id);
    void leave_all();

    void handle_inputs(PlayerId id, const v1::Inputs& inputs);
    void handle_events(PlayerId id, const v1::Events& events);

    void tick(Frame frame);

    [[nodiscard]] bool has_commands() const;
    [[nodiscard]] std::vector<command::Any> take_commands();

    /// Writes what all may see, and remembers it for rewinding. Throws, naming the entity and the property,
    /// if the Game has left a value that cannot be sent.
    void take_snapshot(v1::State& state);
    /// Follows `take_snapshot`.
    void write_personal(PlayerId id, v1::Personal& personal);

    [[nodiscard]] EntityId next_id() const { return world_.next_id_; }
    /// The game's part of a checkpoint, unless it saves nothing.
    [[nodiscard]] std::optional<v1::Checkpoint> save() const;
    /// For a runner that has just been made. Only a room that was handed over goes on with its players'
    /// numbering.
    void restore(const v1::Checkpoint& checkpoint, bool was_handed_over);

private:
    struct Seat {
        Player player;
        InputQueue inputs;
        /// Waiting for the Game. One that was malformed holds its place, empty.
        std::deque<std::optional<Record>> events;
        std::uint64_t last_event_handled = 0;
    };

    void restore_world(const v1::Checkpoint& checkpoint);
    void deliver_events(Seat& seat, std::size_t most);
    void apply(Player& player, const InputQueue::Input& input);

    const Schema& schema_;
    std::size_t events_per_tick_;
    SimulationStats& counters_;
    InputQueue::Input neutral_input_;
    World world_;
    std::map<PlayerId, Seat> seats_;
    /// Last, since it refers to the world and the players until it is destroyed.
    std::unique_ptr<Game> game_;
};

}  // namespace tickwire
