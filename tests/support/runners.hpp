#pragma once

#include <tickwire/game.hpp>

#include <string>
#include <vector>

/// The smallest game that is worth testing with: each player runs at 6 m/s in an open field.
namespace tickwire::testing {

inline constexpr double run_speed = 6;

inline constexpr Field<Vec2> position{"position"};
inline constexpr Field<int> health{"health"};
inline constexpr Field<std::vector<std::string>> items{"items"};
inline constexpr Field<int> score{"score"};
inline constexpr Field<Vec2> move{.name = "move", .min = -1, .max = 1};

inline constexpr Field<bool> fire{"fire"};
inline constexpr Field<std::string> secret{.name = "secret", .owner_only = true};
inline constexpr Field<int> number{"number"};

inline const Kind runner{"runner", {position, health, items, secret}};
inline const Kind note{"note", {number}};

/// The game's one rule, for the server and for prediction.
void run(Entity& avatar, const Record& input, double seconds);

[[nodiscard]] Record note_of(int value);

/// A test's handle on the game. It must outlive the match.
struct Runners {
    /// Of the room that was opened last.
    World* world = nullptr;
    std::function<void(World&)> on_tick;
    /// Without it, all are admitted.
    std::function<void(const JoinRequest&)> on_admit;
    std::function<void(Player&)> on_join;
    std::function<void(Player&)> on_fire;
    bool saves = false;
    /// What `save` returns. Without it, a note of the frame.
    std::optional<Record> memory;
    std::function<void()> on_restore;
    /// The note and the record of the last checkpoint that was restored, and the options and claims of its
    /// last player.
    Frame restored_at = 0;
    Record restored_memory;
    TextMap restored_options;
    TextMap restored_claims;
    /// The numbers of the notes that players have sent.
    std::vector<int> notes;
    /// Such as "join 1", "leave 1" and "restore 1 2".
    std::vector<std::string> calls;
    int steps = 0;

    [[nodiscard]] GameDefinition definition(std::size_t capacity = 64);

    /// Where the server has an entity.
    [[nodiscard]] double x_of(EntityId id) const { return world->at(id).get(position).x; }
};

}  // namespace tickwire::testing
