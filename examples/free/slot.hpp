#pragma once

#include "examples/free/replay.hpp"
#include "examples/free/rules.hpp"
#include "examples/free/speed_limit.hpp"

#include <tickwire/world.hpp>

#include <optional>

namespace free_game {

/// A place for one of a player's entities. An upload can name only its sender's own slots, which is all that
/// ownership takes. Times are in seconds on the server's clock.
class Slot {
public:
    /// The rules must outlive it.
    Slot(const KindRules& rules, tickwire::PlayerId player) : rules_(rules), player_(player) {}

    /// Takes on an entity from a checkpoint. It stands still until its owner says where it is by now.
    void adopt(tickwire::EntityId id) { entity_ = id; }

    void handle_upload(const tickwire::Record& event, double now);
    void tick(tickwire::World& world, double now);

    /// What the owner has yet to be told. Reset it once sent.
    [[nodiscard]] std::optional<tickwire::Record>& correction() { return correction_; }

    /// 0 if it is empty.
    [[nodiscard]] tickwire::EntityId entity() const { return entity_; }

private:
    /// The entity as the newest upload has left it.
    struct Latest {
        tickwire::Vec3 position;
        std::int64_t corrections = 0;
        std::optional<SpeedLimit> limit;
    };

    void begin(const tickwire::Record& event, double now);
    /// Returns where the move may end.
    [[nodiscard]] tickwire::Vec3 judge(const tickwire::Record& event, const Replay::Move& move, double now);
    void correct(const tickwire::Record& event);

    const KindRules& rules_;
    tickwire::PlayerId player_;
    tickwire::EntityId entity_ = 0;
    std::int64_t newest_key_ = 0;
    /// Nothing once that entity has been despawned.
    std::optional<Latest> latest_;
    /// Of the newest move, on the owner's clock.
    double ended_ = -tickwire::unbounded;
    Replay replay_;
    bool is_cut_ = false;
    std::optional<tickwire::Record> correction_;
};

}  // namespace free_game
