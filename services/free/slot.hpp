#pragma once

#include "services/free/replay.hpp"
#include "services/free/rules.hpp"
#include "services/free/speed_limit.hpp"

#include <tickwire/world.hpp>

#include <optional>

namespace tickwire::free_game {

/// A place for one of a player's entities. An upload can name only its sender's own slots, which is all that
/// ownership takes. Times are in seconds on the server's clock.
class Slot {
public:
    /// The rules must outlive it.
    Slot(const KindRules& rules, PlayerId player) : rules_(rules), player_(player) {}

    /// Takes on an entity from a checkpoint. It stands still until its owner says where it is by now.
    void adopt(EntityId id) { entity_ = id; }

    void handle_upload(const Record& event, double now);
    void tick(World& world, double now);

    /// What the owner has yet to be told. Reset it once sent.
    [[nodiscard]] std::optional<Record>& correction() { return correction_; }

    /// 0 if it is empty.
    [[nodiscard]] EntityId entity() const { return entity_; }

private:
    /// The entity as the newest upload has left it.
    struct Latest {
        Vec3 position;
        std::int64_t corrections = 0;
        std::optional<SpeedLimit> limit;
    };

    void begin(const Record& event, double now);
    /// Returns where the move may end.
    [[nodiscard]] Vec3 judge(const Record& event, const Replay::Move& move, double now);
    void correct(const Record& event);

    const KindRules& rules_;
    PlayerId player_;
    EntityId entity_ = 0;
    std::int64_t newest_key_ = 0;
    /// Nothing once that entity has been despawned.
    std::optional<Latest> latest_;
    /// Of the newest move, on the owner's clock.
    double ended_ = -unbounded;
    Replay replay_;
    bool is_cut_ = false;
    std::optional<Record> correction_;
};

}  // namespace tickwire::free_game
