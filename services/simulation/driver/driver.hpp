#pragma once

#include "services/simulation/driver/driver_options.hpp"
#include "services/simulation/driver/input_queue.hpp"
#include "services/simulation/world/commands.hpp"

#include <tickwire/game.hpp>

#include <tickwire/v1/checkpoint.pb.h>

#include <deque>
#include <map>
#include <vector>

namespace tickwire {

/// What a room is driven by. This part holds the players' inputs and events, and feeds them to a Game at the
/// pace of the ticks. Where the Game's state comes from is left to `LocalGame`, which runs one here, and
/// `RemoteGame`, which stands for one in a host. Whatever the Game throws passes through.
class Driver {
public:
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    virtual ~Driver() = default;

    /// The answer comes as a command.
    void admit(MemberKey member, const v1::Join& join, const TextMap& claims);
    void join(PlayerId id, TextMap options, TextMap claims);
    [[nodiscard]] const TextMap& claims_of(PlayerId id) const { return seats_.at(id).player.claims; }
    virtual void set_connected(PlayerId id, bool is_connected);
    void leave(PlayerId id);
    void leave_all();

    void handle_inputs(PlayerId id, const v1::Inputs& inputs);
    void handle_events(PlayerId id, const v1::Events& events);
    virtual void tick(Frame frame) = 0;

    /// Those that wait to be carried out.
    [[nodiscard]] virtual std::vector<command::Any>& commands() = 0;

    /// That of the next snapshot, as far as is known.
    [[nodiscard]] virtual Frame snapshot_frame() const = 0;
    [[nodiscard]] virtual bool is_snapshot_due() const = 0;
    /// Writes what all may see. Throws, naming the entity and the property, if a value cannot be sent.
    virtual void take_snapshot(v1::State& state) = 0;
    /// Follows `take_snapshot`.
    virtual void write_personal(PlayerId id, v1::Personal& personal) = 0;

    [[nodiscard]] virtual EntityId next_id() const = 0;
    /// The game's part of a checkpoint, unless it saves nothing.
    [[nodiscard]] virtual std::optional<v1::Checkpoint> save() const = 0;
    /// For a driver that has just been made. Only a room that was handed over goes on with its players'
    /// numbering.
    virtual void restore(const v1::Checkpoint& checkpoint, bool was_handed_over) = 0;

    /// The room has ended, because of something that the game did.
    virtual void handle_failure(const std::string& /*cause*/) {}

protected:
    struct Seat {
        Player player;
        InputQueue inputs;
        /// Waiting for the Game. One that was malformed holds its place, empty.
        std::deque<std::optional<Record>> events;
        std::uint64_t last_event_handled = 0;

        /// How far the Game has come with the inputs and events. Call it once for each snapshot.
        void write_progress(v1::Personal& personal);
    };

    /// The definition and the counters must outlive this.
    Driver(const GameDefinition& definition, Rates rates, SimulationStats& counters);

    [[nodiscard]] virtual Game& game() = 0;
    [[nodiscard]] const Schema& schema() const { return definition_.schema; }
    [[nodiscard]] SimulationStats& counters() { return counters_; }
    [[nodiscard]] std::map<PlayerId, Seat>& seats() { return seats_; }
    [[nodiscard]] const std::map<PlayerId, Seat>& seats() const { return seats_; }

    /// Makes the Game's calls for one frame.
    void step(Frame frame);

private:
    void deliver_events(Seat& seat, std::size_t most);
    void apply(Player& player, const InputQueue::Input& input, Frame frame);

    const GameDefinition& definition_;
    Rates rates_;
    SimulationStats& counters_;
    InputQueue::Input neutral_input_;
    std::map<PlayerId, Seat> seats_;
};

}  // namespace tickwire
