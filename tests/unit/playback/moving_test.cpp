#include "services/playback/playback.hpp"
#include "tests/support/match.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include <unistd.h>

namespace tickwire::playback {
namespace {

using namespace std::chrono_literals;

GameDefinition playing(const std::string& rows) {
    const std::filesystem::path file = ::testing::TempDir() + "moving-" + std::to_string(getpid()) + ".csv";
    std::ofstream{file} << "time_ms,entity,x,y\n" << rows;
    GameDefinition game = definition(file);
    std::filesystem::remove(file);
    return game;
}

/// A car drives 10 m a second in laps of 4 s, and a tree stands by. The room is in its second lap.
class MovingPlayback : public ::testing::Test {
protected:
    MovingPlayback() {
        match.run_for(5s);
        match.add_simulation();
        match.run_for(500ms);
        before = viewer.scene().entities;
    }

    void hand_over() {
        match.drain_simulation(0);
        match.run_for(1s);
    }

    [[nodiscard]] double seconds_drawn() const { return (viewer.scene().time - FrameTime{}) / 60; }

    /// What the next simulation to open the room was started with.
    GameDefinition loaded = playing("0,car,0,0\n4000,car,40,0\n0,tree,5,5\n");
    testing::Match match{{loaded.name, loaded.schema, [this](World& world) { return loaded.create(world); }}};
    testing::VirtualClient& viewer = match.join({.spectator = true});
    std::vector<Entity> before;
};

TEST_F(MovingPlayback, GoesOnWithTheSameEntities) {
    hand_over();
    const std::vector<Entity>& after = viewer.scene().entities;
    ASSERT_EQ(after.size(), 2U);
    EXPECT_EQ(after[0].id(), before[0].id());
    EXPECT_EQ(after[0].teleports(), before[0].teleports());
    EXPECT_NEAR(after[0].get(position).x, 10 * (seconds_drawn() - 4), 0.05);
    EXPECT_EQ(after[1], before[1]);
}

TEST_F(MovingPlayback, ChangesToTheNextServersRecording) {
    loaded = playing("0,car,0,9\n60000,car,60,9\n0,bus,7,7\n");
    hand_over();
    const std::vector<Entity>& after = viewer.scene().entities;
    ASSERT_EQ(after.size(), 2U);
    EXPECT_EQ(after[0].id(), before[0].id());
    EXPECT_EQ(after[0].teleports(), before[0].teleports() + 1);
    EXPECT_NEAR(after[0].get(position).x, seconds_drawn(), 0.05);
    EXPECT_EQ(after[1].get(label), "bus");
    EXPECT_GT(after[1].id(), before[1].id());
}

}  // namespace
}  // namespace tickwire::playback
