#pragma once

#include "services/simulation/driver/driver_options.hpp"
#include "services/simulation/driver/snapshot_source.hpp"
#include "services/simulation/players/players.hpp"

#include <tickwire/v1/checkpoint.pb.h>

#include <optional>
#include <span>
#include <string>

namespace tickwire {

/// All that differs between a game that runs in this process (`LocalGame`) and a game that runs in a host
/// (`RemoteGame`). Whatever the game throws passes through.
class Driver : public Players::Target {
public:
    Driver() = default;
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;

    /// Precedes `Players::step`. Returns false if the frame must be dropped: then nothing follows.
    [[nodiscard]] virtual bool begin_frame(Frame frame) = 0;
    virtual void end_frame(Players& players) = 0;

    [[nodiscard]] virtual SnapshotSource& snapshots() = 0;
    /// Above every entity id that the game is known to have used.
    [[nodiscard]] virtual EntityId next_id() const = 0;

    /// The game's part of a checkpoint. Empty if the game saves nothing.
    [[nodiscard]] virtual std::optional<v1::Checkpoint> save() const = 0;
    /// Only for a driver that has just been made.
    virtual void restore(const v1::Checkpoint& checkpoint, std::span<Player* const> players) = 0;

    /// The room has ended because of an error in the game.
    virtual void handle_failure(const std::string& /*cause*/) {}
};

}  // namespace tickwire
