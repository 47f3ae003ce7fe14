#include "examples/arena/arena.hpp"
#include "examples/arena/rounds.hpp"
#include "examples/arena/route.hpp"
#include "tests/support/match.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <iostream>

namespace arena {
namespace {

using namespace std::chrono_literals;
using tickwire::Duration;
using tickwire::Scene;
using tickwire::testing::VirtualClient;

/// Unless a test changes the link, every client has a round trip of 150 ms, with up to 30 ms of jitter each
/// way.
class ArenaMatch : public testing::Test {
protected:
    VirtualClient& join(std::vector<tickwire::JoinOption> options = {{"bots", "0"}}) {
        ++link.seed;
        VirtualClient& client = match.join({.join_options = std::move(options)}, link);
        client.core().set_prediction({.step = [](Entity& self, const Record& input, tickwire::StepInfo info) {
            step(self, input, info.seconds);
        }});
        match.run_for(3s);
        return client;
    }

    void walk(VirtualClient& client, Vec2 goal) {
        client.on_draw = [&](const Scene&) {
            const Vec2 place = client.avatar().get(position);
            client.hold(move, way_towards(place, goal) * std::min(length(goal - place), 1.0));
        };
        match.run_for(10s);
        client.on_draw = nullptr;
        client.hold(move, {});
    }

    /// Fires at the target's drawn centre, and returns the shots that the server reported.
    std::vector<Record> shoot(VirtualClient& attacker, VirtualClient& target, Duration duration) {
        std::vector<Record> shots;
        const auto stop = match.now() + duration;
        attacker.on_draw = [&](const Scene& scene) {
            attacker.hold(aim, scene.find(target.core().avatar())->get(position));
            attacker.hold(fire, match.now() < stop);
            std::ranges::copy_if(scene.events, back_inserter(shots),
                                 [](auto& event) { return event.is(shot); });
        };
        match.run_for(duration + 1s);
        attacker.on_draw = nullptr;
        return shots;
    }

    /// The share of hits on a target that runs down the left edge, 9 m from the attacker.
    double hit_rate(bool is_uncompensated) {
        VirtualClient& attacker = join();
        VirtualClient& target = join();
        attacker.hold(uncompensated, is_uncompensated);
        walk(attacker, {10, 12});
        std::ptrdiff_t hits = 0;
        std::ptrdiff_t shots = 0;
        for (int run = 0; run < 50; ++run) {
            start_round_if_ending(attacker);
            walk(target, {1, 4});
            target.hold(move, {0, 1});
            match.run_for(800ms + run * 7ms);
            // Four shots at the most, so that the target cannot die while one is under way.
            const int health_left = target.avatar().get(health);
            const auto volley =
                shoot(attacker, target, std::min(health_left / shot_damage, 4) * 250ms - 100ms);
            hits += std::ranges::count_if(volley, [](auto& event) { return event.get(victim) != 0; });
            shots += std::ssize(volley);
        }
        std::cout << hits << " of " << shots << " shots hit\n";
        EXPECT_GE(shots, 100);
        return static_cast<double>(hits) / static_cast<double>(shots);
    }

    /// A new round would move the attacker in the middle of a run.
    void start_round_if_ending(VirtualClient& attacker) {
        const std::chrono::seconds left{attacker.scene().room.get(round_seconds)};
        if (left > 15s) return;
        match.run_for(left + break_time + 1s);
        walk(attacker, {10, 12});
    }

    /// Moves the room to a new simulation.
    void hand_over() {
        match.add_simulation();
        match.run_for(500ms);
        match.drain_simulation(owner++);
        match.run_for(500ms);
    }

    static std::ptrdiff_t count(const Scene& scene, bool (*predicate)(const Entity&)) {
        return std::ranges::count_if(scene.entities, predicate);
    }
    static bool is_bot(const Entity& entity) { return entity.is(fighter) && entity.get(bot); }

    tickwire::testing::Match match{definition()};
    tickwire::testing::Link link{.latency = 75ms, .jitter = 30ms, .seed = 0};
    std::size_t owner = 0;
};

TEST_F(ArenaMatch, RunningAlongWallsForAMinuteNeedsNoCorrection) {
    VirtualClient& runner = join();
    int frames_at_a_wall = 0;
    runner.on_draw = [&](const Scene&) {
        const Vec2 place = runner.avatar().get(position);
        frames_at_a_wall += keep_clear(place, fighter_radius + 0.01) != place ? 1 : 0;
    };
    runner.hold(fire, true);
    runner.hold(aim, field.centre);
    for (int lap = 0; lap < 4; ++lap) {
        for (const Vec2 direction :
             {Vec2{1, -0.7}, Vec2{1, 0.3}, Vec2{-0.4, 1}, Vec2{-1, 0.2}, Vec2{-1, -1}}) {
            runner.hold(move, direction);
            match.run_for(3s);
        }
    }
    EXPECT_GT(frames_at_a_wall, 600);
    EXPECT_EQ(runner.core().stats().corrections, 0);
}

TEST_F(ArenaMatch, ShotsAtTheDrawnCentreOfACrossingTargetHit) {
    EXPECT_GE(hit_rate(false), 0.99);
}

TEST_F(ArenaMatch, TheyStillHitAtTheEndOfThePagesLatencySlider) {
    link.latency = 200ms;
    link.jitter = 80ms;
    EXPECT_GE(hit_rate(false), 0.98);
}

TEST_F(ArenaMatch, WithoutCompensationTheyMostlyMiss) {
    EXPECT_LT(hit_rate(true), 0.2);
}

TEST_F(ArenaMatch, APlayerWhoRunsAndFiresAtBotsSendsUnder500BytesASecond) {
    VirtualClient& player = join({});
    bool taps = false;
    int frames = 0;
    player.on_draw = [&](const Scene& scene) {
        const Vec2 enemy = std::ranges::find_if(scene.entities, is_bot)->get(position);
        if (++frames % 20 == 0) player.hold(move, way_towards(player.avatar().get(position), enemy));
        player.hold(aim, enemy);
        player.hold(fire, !taps || frames % 15 < 5);
    };
    std::size_t bytes = 0;
    player.socket().on_write = [&](const std::string& message) { bytes += message.size(); };
    for (const bool is_tapping : {false, true}) {
        taps = is_tapping;
        bytes = 0;
        match.run_for(10s);
        std::cout << bytes / 10 << " bytes a second\n";
        EXPECT_LT(bytes / 10, 500);
    }
}

TEST_F(ArenaMatch, DyingAndRespawningOnTheRunAreNoCorrections) {
    VirtualClient& attacker = join();
    VirtualClient& target = join();
    walk(target, {1, 6});
    target.hold(move, {0, 0.5});
    target.hold(fire, true);
    shoot(attacker, target, 1200ms);
    EXPECT_EQ(target.avatar().get(health), 0);
    EXPECT_EQ(target.avatar().get(deaths), 1);
    EXPECT_EQ(attacker.avatar().get(kills), 1);

    match.run_for(3s);
    EXPECT_EQ(target.avatar().get(health), full_health);
    EXPECT_GT(length(target.avatar().get(position) - attacker.avatar().get(position)), 25);
    EXPECT_EQ(target.core().stats().corrections, 0);
}

TEST_F(ArenaMatch, BotsAndRoundsCarryOnThroughACrashAndAHandOver) {
    VirtualClient& spectator = match.join({.spectator = true});
    const auto run_until = [&](Duration time) {
        const auto frame = static_cast<double>(spectator.scene().time.frame);
        match.run_for(time - tickwire::from_seconds(frame / 60));
    };
    const auto total = [&](Field<int> field) {
        int sum = 0;
        for (const Entity& entity : spectator.scene().entities) sum += is_bot(entity) ? entity.get(field) : 0;
        return sum;
    };
    match.run_for(30s);
    match.add_simulation();
    const int kills_before = total(kills);
    match.crash_simulation(owner++);
    match.run_for(5s);
    EXPECT_EQ(spectator.core().stats().rollbacks, 1);

    run_until(round_time + 500ms);
    EXPECT_GT(total(kills), kills_before);
    const int health_at_truce = total(health);
    hand_over();
    run_until(round_time + break_time - 500ms);
    EXPECT_NE(spectator.scene().room.get(winner), "");
    EXPECT_GE(total(health), health_at_truce);
    match.run_for(1s);
    EXPECT_EQ(spectator.scene().room.get(round_seconds), round_time.count());

    join();
    join();
    EXPECT_EQ(count(spectator.scene(), is_bot), 3);
}

}  // namespace
}  // namespace arena
