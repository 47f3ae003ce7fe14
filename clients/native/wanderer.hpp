#pragma once

#include "clients/core/client_core.hpp"

#include <random>

namespace tickwire {

/// A bot for the game `free`, which has no input. The bot keeps one entity of the first kind that has a
/// `position`, and moves it from one random place to the next. Clients are not told the top speed, so the bot
/// halves its speed after each correction.
class Wanderer {
public:
    explicit Wanderer(std::uint64_t seed) : random_(seed) {}

    /// Needs a room that has been joined. Does nothing in any other game.
    void play(ClientCore& core, TimePoint now);

private:
    void spawn(ClientCore& core, TimePoint now);
    [[nodiscard]] Vec3 random_place(const Property& position);

    std::mt19937_64 random_;
    /// The key of the bot's entity, or 0 before the first spawn.
    OwnedEntities::Key key_ = 0;
    Vec3 goal_;
    TimePoint moved_at_;
};

}  // namespace tickwire
