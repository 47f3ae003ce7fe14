#pragma once

#include "proto/rules/world_state.hpp"
#include "services/simulation/players/players.hpp"

#include <tickwire/v1/bus.pb.h>

#include <string>
#include <vector>

namespace tickwire {

/// What a room's snapshots have said so far of one member. It writes what is new.
class SeatWriter {
public:
    /// `seat` has the player's progress already. This adds the avatar, the exact values, and the rights.
    /// Throws if the player's groups will not do. Returns whether anything but the progress of inputs has
    /// changed, which the room must then publish.
    bool write(const Players::Entry& entry, const WorldState& state, bool is_governed, bool is_whole,
               v1::Publication::Seat& seat);

    /// Whether the gateway is yet to learn that the game has had some of the player's inputs.
    [[nodiscard]] bool has_unconfirmed_input() const { return last_input_ != confirmed_input_; }
    void handle_confirmation() { confirmed_input_ = last_input_; }

private:
    /// Each returns whether what it wrote has changed.
    bool write_personal(const Players::Entry& entry, const WorldState& state, bool is_governed,
                        v1::Personal& personal);
    bool write_groups(const Player& player, v1::Publication::Seat& seat);
    bool write_sight(const std::vector<EntityId>& sight, bool is_whole, v1::Publication::Seat& seat);

    bool is_new_ = true;
    std::uint64_t last_input_ = 0;
    std::uint64_t confirmed_input_ = 0;
    /// The numbers of the `Personal` without the progress of inputs, and storage for the next.
    std::vector<std::uint64_t> personal_;
    std::vector<std::uint64_t> next_personal_;
    std::vector<std::string> groups_;
    std::vector<EntityId> sight_;
};

/// Throws unless these are at most `limits::groups` valid names.
void check_groups(const std::vector<std::string>& groups);
/// Writes each name once.
void add_groups(const std::vector<std::string>& groups, v1::Publication::Seat& seat);

}  // namespace tickwire
