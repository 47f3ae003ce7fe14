#include "examples/arena/rules.hpp"

#include "examples/arena/brain.hpp"
#include "examples/arena/names.hpp"
#include "examples/arena/route.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace arena {
namespace {

constexpr double tick = 1.0 / 60;

Entity fighter_at(EntityId id, Vec2 place) {
    Entity entity{id, fighter};
    entity.set(position, place);
    entity.set(health, full_health);
    return entity;
}

/// Returns how many shots it fired.
int hold(Entity& self, const Record& input, int ticks) {
    int shots = 0;
    for (int i = 0; i < ticks; ++i) shots += step(self, input, tick) ? 1 : 0;
    return shots;
}

TEST(ArenaRules, AHeldTriggerFiresFourTimesASecond) {
    Entity self = fighter_at(1, {4, 12});
    Record input{schema.input};
    input.set(fire, true);
    EXPECT_EQ(hold(self, input, 600), 40);
}

TEST(ArenaRules, TheDeadNeitherMoveNorFire) {
    Entity self = fighter_at(1, {4, 12});
    self.set(health, 0);
    const Entity before = self;
    Record input{schema.input};
    input.set(fire, true);
    input.set(move, {1, 0});
    EXPECT_EQ(hold(self, input, 60), 0);
    EXPECT_EQ(self, before);
}

TEST(ArenaRules, AimingAtNothingOrAtItselfKeepsTheHeading) {
    Entity self = fighter_at(1, {4, 12});
    self.set(heading, {1});
    Record input{schema.input};
    hold(self, input, 1);
    input.set(aim, {4, 12});
    hold(self, input, 1);
    EXPECT_EQ(self.get(heading), Angle{1});
}

TEST(ArenaRules, AShotStrikesTheNearestLivingFighterAhead) {
    std::vector entities{fighter_at(1, {4, 9}), fighter_at(2, {2, 9}), fighter_at(3, {6, 9}),
                         fighter_at(4, {10, 9}), fighter_at(5, {8, 9})};
    entities[2].set(health, 0);
    const Impact impact = trace_shot(entities[0], entities);
    EXPECT_EQ(impact.victim, 5);
    EXPECT_NEAR(impact.point.x, 8 - fighter_radius, 1e-9);
}

TEST(ArenaNames, AreTrimmedShortenedAndFreeOfControlsAndInvalidText) {
    EXPECT_EQ(clean_name("  Red Fox  "), "Red Fox");
    EXPECT_EQ(clean_name("a\n\tb\x7f\u0085\u2028c"), "abc");
    EXPECT_EQ(clean_name("a\xff\xc3z\xed\xa0\x80\xc0\xaf\xe2\x82"), "az");
    EXPECT_EQ(clean_name("ééééééééééééééééé"), "éééééééééééééééé");
    EXPECT_EQ(clean_name("fifteen letters more"), "fifteen letters");
    EXPECT_EQ(clean_name(" \n "), "");
}

TEST(ArenaNames, AreEmptyIfNothingOfThemCouldBeSeen) {
    for (const char* blank :
         {"\u200b", "\u00a0\u3000", "\u3164", "\u2800", "\u200d\ufe0f", "\U000e0041", "\u00ad \ufeff"}) {
        EXPECT_EQ(clean_name(blank), "");
        EXPECT_EQ(clean_name(std::string{blank} + "Ann"), "Ann");
    }
}

TEST(ArenaNames, KeepTheJoinersAndSelectorsOfEmoji) {
    const std::string burning_heart = "\u2764\ufe0f\u200d\U0001f525";
    EXPECT_EQ(clean_name(burning_heart), burning_heart);
}

TEST(ArenaNames, AreNumberedIfTheyLookLikeOneThatIsTaken) {
    const std::vector<std::string> taken{"Ann", "Ann 2", "éééééééééééééééé"};
    EXPECT_EQ(distinct_name("Bob", taken), "Bob");
    EXPECT_EQ(distinct_name("Ann", taken), "Ann 3");
    EXPECT_EQ(distinct_name("An\u200bn", taken), "An\u200bn 3");
    EXPECT_EQ(distinct_name("éééééééééééééééé", taken), "éééééééééééééé 2");
}

TEST(ArenaRoutes, LeadFromAnywhereToEveryHealthPack) {
    Record input{schema.input};
    for (int cell = 0; cell < 20 * 12; ++cell) {
        const std::div_t place = std::div(cell, 20);
        const Vec2 start{1.0 + 2 * place.rem, 0.8 + 2 * place.quot};
        if (length(keep_clear(start, fighter_radius) - start) > 0) continue;
        if (is_wall_between(start, start + Vec2{0.01, 0})) continue;
        for (const Vec2 goal : pickup_points) {
            Entity self = fighter_at(1, start);
            for (int i = 0; i < 600 && length(self.get(position) - goal) > 0.2; ++i) {
                input.set(move, way_towards(self.get(position), goal));
                hold(self, input, 1);
            }
            ASSERT_LE(length(self.get(position) - goal), 0.2) << "from " << start.x << ", " << start.y;
        }
    }
}

TEST(ArenaBrain, FiresOnlyAfterAMomentAndNeverThroughAWall) {
    const auto ticks_to_fire = [](Vec2 enemy_place) {
        const Entity self = fighter_at(1, {17, 12});
        const Entity enemy = fighter_at(2, enemy_place);
        Brain brain{1};
        int ticks = 0;
        while (ticks < 600 && !brain.think(self, std::array{&self, &enemy}, tick).get(fire)) ++ticks;
        return ticks;
    };
    EXPECT_GT(ticks_to_fire({17, 6}), 20);
    EXPECT_LT(ticks_to_fire({17, 6}), 600);
    EXPECT_EQ(ticks_to_fire({23, 12}), 600);
}

}  // namespace
}  // namespace arena
