#pragma once

#include <tickwire/state.hpp>
#include <tickwire/text_map.hpp>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace tickwire {

/// One room, as its Game sees it. Whatever the Game leaves in the entities reaches the clients.
class World {
public:
    /// In ascending order of id. A reference stays valid until its entity is despawned.
    using Entities = std::map<EntityId, Entity>;

    World(Schema schema, Rates rates, Duration max_rewind = {});
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    /// The owner, if any, also sees the entity's owner-only properties. Spawning a kind that the schema
    /// lacks, or more than `limits::entities` entities, is a `misuse`.
    Entity& spawn(const Kind& kind, PlayerId owner = 0);
    /// Does nothing if the entity is gone.
    void despawn(EntityId id);

    /// Shows an entity to everyone, however far beyond `Schema::view` it is.
    void set_always_visible(EntityId id, bool is_always_visible);
    /// Puts an entity in a group, whose members see whatever of it has `Audience::group`. The empty name
    /// takes it out. A name that fails `is_valid_name` is a `misuse`.
    void set_group(EntityId id, std::string group);

    /// Null if the entity is gone.
    [[nodiscard]] Entity* find(EntityId id);
    /// Asking for an entity that is gone is a `misuse`.
    [[nodiscard]] Entity& at(EntityId id);
    [[nodiscard]] const Entities& entities() const { return entities_; }

    /// The name by which clients join the room.
    [[nodiscard]] const std::string& room_name() const { return room_name_; }
    /// What the room was created with. In a game with predicted entities, its members' clients get them too.
    [[nodiscard]] const TextMap& options() const;
    /// What lists show of the room, and filters select it by.
    [[nodiscard]] const TextMap& metadata() const;
    /// Sets these values and keeps the others. An empty value removes its name. A name that fails
    /// `is_valid_name`, or a result beyond `limits::metadata` or `limits::metadata_bytes`, is a `misuse`, and
    /// changes nothing.
    void set_metadata(const TextMap& changes);
    /// The values of `Schema::room`.
    [[nodiscard]] Record& room() { return room_; }
    [[nodiscard]] const Record& room() const { return room_; }

    /// The frame being simulated; a room is made at frame 0. It keeps pace with real time, so it jumps
    /// when a stalled server drops ticks: compare it with `>=`.
    [[nodiscard]] Frame frame() const { return frame_; }
    [[nodiscard]] Rates rates() const { return rates_; }

    /// True where a client runs the rules: see `predict`.
    [[nodiscard]] bool is_predicting() const;
    /// True while a client steps a frame that it has stepped before.
    [[nodiscard]] bool is_replay() const;
    /// A number from 0 up to, but not including, 1. In the Game's constructor, `apply_input` and `tick`, a
    /// predicting client gets the same numbers as the server. So players can foresee them: keep them from
    /// loot.
    [[nodiscard]] double random();

    /// Copies of the entities as a player saw them, if the moment is that `Player::seen`. At any other moment
    /// they are on the line between two snapshots. The moment is clamped to `GameDefinition::max_rewind`.
    [[nodiscard]] std::vector<Entity> rewind(FrameTime moment) const;
    /// The same for one entity, without copying the others. Empty if the entity did not exist then.
    [[nodiscard]] std::optional<Entity> rewind(FrameTime moment, EntityId id) const;

    /// Sends an event to every player and spectator. An event whose kind the schema lacks, that fails
    /// `check`, or that is more than one snapshot can carry, is a `misuse`.
    void broadcast(const Record& event) { post(0, event); }
    /// Sends an event to one player alone, if that player has a seat.
    void send(PlayerId player, const Record& event) {
        if (player != 0) post(player, event);
    }
    /// Sends an event to the players and spectators who are in the group when the Game's call returns.
    void send_to_group(std::string group, const Record& event);

    /// Calls `Game::handle_timer` once, in the first frame that is at least `delay` after this one, and never
    /// in this frame. Replaces any timer of the same name, which is any text of 1 to 64 bytes. `data` may be
    /// of any kind. More than `limits::timers` timers, data beyond `limits::timer_bytes`, or a delay of more
    /// than a year is a `misuse`.
    void set_timer(std::string name, Duration delay, Record data = {});
    /// Does nothing if there is no such timer.
    void cancel_timer(const std::string& name);

    // These take effect when the Game's current call has returned. Clients are given the reasons.

    void kick(PlayerId player, std::string reason);
    /// A locked room takes no new players, but players who have seats can resume.
    void set_locked(bool is_locked);
    /// Sends everyone a last snapshot, and then closes the room. A persistent room is saved.
    void close(std::string reason);
    /// Closes the room and erases its save, so that the next join starts it afresh.
    void delete_room(std::string reason);

    /// Runs slow `work`, such as a database call, on another thread, where it must touch neither the Game nor
    /// the world. Its result is passed to `then` on the room's thread, unless the room has closed. If `work`
    /// throws, the room closes. Both functions must be copyable, and at most 1,024 jobs may be unfinished.
    template <class Work, class Then>
    void run_in_background(Work work, Then then) {
        start([work = std::move(work), then = std::move(then)]() mutable -> std::function<void()> {
            if constexpr (std::is_void_v<decltype(work())>) {
                work();
                return std::move(then);
            } else {
                return [result = work(), next = std::move(then)]() mutable { next(std::move(result)); };
            }
        });
    }

private:
    friend class WorldState;
    struct Internals;

    /// Recipient 0 is everyone.
    void post(PlayerId recipient, const Record& event, std::string group = {});
    [[nodiscard]] EntityId take_id(const Kind& kind);
    Entity& add(Entity&& entity);
    /// The job returns a continuation to run on the room's thread.
    void start(std::function<std::function<void()>()> job);

    std::string room_name_;
    Schema schema_;
    Rates rates_;
    Frame frame_ = 0;
    EntityId next_id_ = 1;
    Entities entities_;
    Record room_;
    std::unique_ptr<Internals> internals_;
};

}  // namespace tickwire
