#include "examples/arena/arena.hpp"
#include "examples/arena/rounds.hpp"
#include "examples/arena/rules.hpp"

#include <tickwire/testing.hpp>

#include <gmock/gmock.h>

#include <algorithm>

namespace arena {
namespace {

using namespace std::chrono_literals;
using tickwire::TestPlayer;

class ArenaGame : public testing::Test {
protected:
    /// Waits until the newcomer's shield is down.
    TestPlayer& join(tickwire::TextMap options = {{"bots", "0"}}) {
        TestPlayer& player = room.join({.options = std::move(options)});
        room.step(2s);
        return player;
    }

    void place(const TestPlayer& player, Vec2 point) {
        room.world().at(player.avatar()).set(position, point);
        room.step();
    }

    /// Returns in the frame of the last shot.
    void shoot(TestPlayer& attacker, const TestPlayer& target, int shots) {
        attacker.set_input(aim, self(target).get(position));
        for (int i = 0; i < shots; ++i) {
            if (i > 0) room.step(250ms);
            attacker.press("fire");
            room.step();
        }
    }

    static const Entity& self(const TestPlayer& player) { return *player.view().find(player.avatar()); }
    static std::ptrdiff_t bots_seen_by(const TestPlayer& player) {
        return std::ranges::count_if(player.view().entities, [](const Entity& entity) {
            return entity.is(fighter) && entity.get(bot);
        });
    }
    static std::ptrdiff_t packs_seen_by(const TestPlayer& player) {
        return std::ranges::count(player.view().entities, pickup, &Entity::kind);
    }

    tickwire::TestRoom room{definition()};
};

TEST_F(ArenaGame, WallsStopShots) {
    TestPlayer& attacker = join();
    const TestPlayer& target = join();
    place(attacker, {10, 12});
    place(target, {15, 12});
    shoot(attacker, target, 3);
    ASSERT_EQ(attacker.events().size(), 3U);
    for (const Record& event : attacker.events()) EXPECT_NEAR(event.get(to).x, 12.5, 0.01);
    EXPECT_EQ(self(target).get(health), full_health);
}

TEST_F(ArenaGame, AHealthPackHealsAndComesBackOnTimeThroughARestore) {
    TestPlayer& attacker = join();
    const TestPlayer& target = join();
    place(target, {10, 12});
    shoot(attacker, target, 2);
    EXPECT_EQ(self(target).get(health), full_health - 2 * shot_damage);
    place(target, pickup_points[0]);
    EXPECT_EQ(self(target).get(health), full_health);

    room.restore(room.save());
    room.step(12 * 60 - 1);
    EXPECT_EQ(packs_seen_by(target), std::ssize(pickup_points) - 1);
    room.step();
    EXPECT_EQ(packs_seen_by(target), std::ssize(pickup_points));
}

TEST_F(ArenaGame, OppositeKeysLeaveThePositionAsItWas) {
    TestPlayer& player = join();
    player.set_input(move, Vec2{1, 0} + Vec2{-1, 0});
    room.step(1s);
    EXPECT_EQ(self(player).get(position), spawn_points[0]);
}

TEST_F(ArenaGame, OnlyItsOwnerSeesAFightersReload) {
    TestPlayer& owner = join();
    const TestPlayer& other = join();
    owner.press("fire");
    room.step();
    EXPECT_GT(self(owner).get(reload), reload_seconds / 2);
    EXPECT_EQ(other.view().find(owner.avatar())->get(reload), 0);
}

TEST_F(ArenaGame, BotsFightARoundToItsEndAndScoresReset) {
    const TestPlayer& spectator = room.join({.spectator = true});
    const auto bots_with_kills = [&] {
        return std::ranges::count_if(spectator.view().entities, [](const Entity& entity) {
            return entity.is(fighter) && entity.get(kills) > 0;
        });
    };
    room.step(round_time + break_time / 2);
    EXPECT_THAT(spectator.view().room.get(winner), testing::AnyOf("Bolt", "Gizmo", "Rivet", "Sprocket"));
    EXPECT_EQ(bots_with_kills(), 4);
    room.step(break_time / 2 + 1s);
    EXPECT_EQ(spectator.view().room.get(winner), "");
    EXPECT_EQ(bots_seen_by(spectator), 4);
    EXPECT_EQ(bots_with_kills(), 0);
}

TEST_F(ArenaGame, BotsMakeWayForPlayersAndComeBack) {
    const TestPlayer& first = join({});
    EXPECT_EQ(bots_seen_by(first), 4);
    TestPlayer& second = join();
    EXPECT_EQ(bots_seen_by(first), 3);
    second.leave();
    room.step();
    EXPECT_EQ(bots_seen_by(first), 4);
}

TEST_F(ArenaGame, EveryFighterHasAVisibleNameOfItsOwn) {
    EXPECT_EQ(self(join({{"name", "Ann"}})).get(name), "Ann");
    EXPECT_EQ(self(join({{"name", "Ann"}})).get(name), "Ann 2");
    EXPECT_EQ(self(join({{"name", "\u200b\u3164"}})).get(name), "Player 3");
    EXPECT_EQ(self(join({{"name", "Sprocket"}})).get(name), "Sprocket 2");
}

TEST_F(ArenaGame, NamesAreCleanedOnJoiningAndOnRenaming) {
    TestPlayer& player = join({{"name", "  Red\n Fox "}});
    EXPECT_EQ(self(player).get(name), "Red Fox");
    Record event{rename};
    event.set(name, " \t");
    player.send(event);
    room.step();
    EXPECT_EQ(self(player).get(name), "Player 1");
}

TEST_F(ArenaGame, AFighterIsAwayWhileItsConnectionIsLost) {
    TestPlayer& player = join();
    const TestPlayer& other = join();
    player.disconnect();
    room.step();
    EXPECT_TRUE(other.view().find(player.avatar())->get(away));
    player.resume();
    EXPECT_FALSE(other.view().find(player.avatar())->get(away));
}

TEST_F(ArenaGame, TheDeadRespawnOnTimeThroughARestore) {
    TestPlayer& attacker = join();
    const TestPlayer& target = join();
    place(target, {1, 6});
    shoot(attacker, target, full_health / shot_damage);
    room.restore(room.save());
    room.step(3 * 60 - 1);
    EXPECT_EQ(self(target).get(health), 0);
    room.step();
    EXPECT_EQ(self(target).get(health), full_health);
    EXPECT_TRUE(self(target).get(shielded));
    EXPECT_EQ(self(attacker).get(kills), 1);

    // The room still wants no bots, and goes on through the hues.
    const TestPlayer& third = join({});
    EXPECT_EQ(self(third).get(hue), 2 * self(target).get(hue));
    EXPECT_EQ(bots_seen_by(target), 0);
    EXPECT_FALSE(self(target).get(shielded));
}

}  // namespace
}  // namespace arena
