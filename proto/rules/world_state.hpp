#pragma once

#include "proto/model/predicted.hpp"
#include "proto/rules/world_internals.hpp"

#include <tickwire/game.hpp>

#include <string>
#include <vector>

namespace tickwire {

/// A room's one state. A local Game or a host's Reports write into its World. Snapshots, rewinding and
/// checkpoints read from it, through the operations here, which a Game must not have.
class WorldState {
public:
    struct Options {
        std::string room_name;
        Rates rates;
        EntityId first_id = 1;
        std::size_t max_entities = limits::entities;
        std::shared_ptr<TimerQueue> timers = std::make_shared<TimerQueue>();
        std::uint32_t seed = 0;
        bool is_predicting = false;
        TextMap room_options;
    };

    WorldState(Schema schema, const Options& options, Duration max_rewind);

    [[nodiscard]] World& world() { return world_; }
    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const Schema& schema() const { return world_.schema_; }
    [[nodiscard]] const ChangeLog& log() const { return world_.internals_->log; }
    /// Above every id that has been used.
    [[nodiscard]] EntityId next_id() const { return world_.next_id_; }
    /// Rises with each snapshot in which anything has changed.
    [[nodiscard]] std::uint64_t version() const { return version_; }
    /// What the game has asked of the room, and the room has yet to carry out.
    [[nodiscard]] std::vector<command::Any>& commands() { return world_.internals_->commands; }

    /// Adds an entity under its own id, or assigns it to the entity that has the id. Throws at a limit.
    Entity& put(Entity entity);
    void set_access(EntityId id, Access access) { world_.internals_->log.set_access(id, std::move(access)); }
    void set_steering(EntityId id, std::vector<std::int64_t> steering) {
        world_.internals_->log.set_steering(id, std::move(steering));
    }
    /// Throws at a limit.
    void replace_metadata(const TextMap& metadata);
    /// While this is set, spawning and despawning are a `misuse`.
    void set_read_only(bool is_read_only) { world_.internals_->is_read_only = is_read_only; }

    void begin_frame(Frame frame) { world_.frame_ = frame; }
    /// Precedes each call of `Game::apply_input` and `Game::tick`. Empty once the constructor or such a call
    /// is over.
    void set_cause(std::optional<Cause> cause);
    void end_frame() { world_.internals_->completed_frame = world_.frame_; }
    /// Passes over frames in which nothing has happened, and the snapshots among them.
    void skip_to(Frame frame);

    /// Gives the predicted entities the numbers that clients will get, so that both sides go on from the
    /// same.
    void round_predicted();

    /// `find` gives the picture of the player who saw a moment, or null.
    void set_pictures(std::function<const Picture*(FrameTime)> find) {
        world_.internals_->find_picture = std::move(find);
    }
    [[nodiscard]] const Picture& picture_at(FrameTime moment) const {
        return world_.internals_->picture_at(moment);
    }
    [[nodiscard]] Path path_of(EntityId id) const {
        return world_.internals_->history.path_of(id, world_.internals_->completed_frame, world_.entities(),
                                                  log());
    }

    /// Takes a snapshot of the present frame, and lends `read` its changes. Throws, naming the entity and the
    /// property, if a value cannot be sent.
    void take_snapshot(const auto& read) {
        ChangeLog::Changes& changes = world_.internals_->log.collect();
        if (!changes.is_empty()) ++version_;
        world_.internals_->events = {};
        read(std::as_const(changes));
        world_.internals_->history.record(world_.frame(), changes.undo);
    }

    /// Despawns every entity and goes to the frame, for a checkpoint to be restored.
    void reset(Frame frame);

protected:
    [[nodiscard]] World::Internals& internals() { return *world_.internals_; }
    void set_next_id(EntityId id) { world_.next_id_ = id; }

private:
    World world_;
    std::uint64_t version_ = 0;
};

/// The first frame after this one that has a snapshot.
[[nodiscard]] constexpr Frame snapshot_after(Frame frame, Rates rates) {
    return frame - frame % rates.send_every + rates.send_every;
}

}  // namespace tickwire
