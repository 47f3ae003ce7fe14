#include "tests/unit/console/fixture.hpp"

namespace tickwire::testing {
namespace {

using ConsoleOverview = WithConsole;

TEST_F(ConsoleOverview, SumsARoomsTrafficOverItsGateways) {
    match.add_gateway();
    console.add_agent({.gateway = &match.gateway(1)});
    joined({}, 20ms).hold(move, {1, 0});
    joined({}, 60ms).hold(move, {0, 1});
    const ConsolePage& page = overview();
    const auto sent = [this] {
        return match.gateway(0).stats().bytes_sent + match.gateway(1).stats().bytes_sent;
    };
    const std::uint64_t before = sent();
    match.run_for(10s);
    const double each_second = static_cast<double>(sent() - before) / 10;

    EXPECT_EQ(page.at("/overview/processes").as_array().size(), 3U);
    EXPECT_EQ(page.number("/overview/rooms/rows/0/players"), 2);
    EXPECT_NEAR(page.number("/overview/rooms/rows/0/sent"), each_second, each_second / 5);
    EXPECT_GT(page.number("/overview/rooms/rows/0/received"), 0);
    EXPECT_NEAR(page.number("/overview/rooms/rows/0/roundTripMs"), 80, 17);
    EXPECT_NEAR(page.number("/overview/totals/longestRoundTripMs"), 120, 17);
}

TEST_F(ConsoleOverview, FindsTheRoomWithTheSlowestTick) {
    for (const char* room : {"a", "b", "c"}) joined({.room = room});
    game.on_tick = [this](World& world) { console.busy += world.room_name() == "b" ? 3ms : 1ms; };
    ConsolePage& page = overview();
    page.send({{"type", "select"}, {"sort", "tick"}, {"descending", true}});
    match.run_for(100ms);
    EXPECT_EQ(page.text("/overview/rooms/rows/0/name"), "b");
    EXPECT_NEAR(page.number("/overview/rooms/rows/0/tickMs"), 3, 0.01);
    EXPECT_NEAR(page.number("/overview/rooms/rows/1/tickMs"), 1, 0.01);
}

TEST_F(ConsoleOverview, PagesAndSearchesRoomsWhoseAnswersComeInParts) {
    match.bus().max_payload_bytes = 8000;
    for (int i = 100; i < 220; ++i) match.join({.room = "Room" + std::to_string(i)}).frames_per_second = 1;
    ConsolePage& page = overview();
    EXPECT_EQ(page.number("/overview/totals/players"), 120);
    EXPECT_EQ(page.at("/overview/rooms/rows").as_array().size(), 50U);

    page.send({{"type", "select"}, {"roomPage", 9}});
    match.run_for(100ms);
    EXPECT_EQ(page.text("/overview/rooms/rows/0/name"), "Room200");

    page.send({{"type", "select"}, {"search", "S/room15"}, {"descending", true}});
    match.run_for(100ms);
    EXPECT_EQ(page.number("/overview/rooms/total"), 10);
    EXPECT_EQ(page.text("/overview/rooms/rows/0/name"), "Room159");
}

TEST_F(ConsoleOverview, MarksAProcessThatStopsAnsweringAndThenForgetsIt) {
    joined();
    const ConsolePage& page = overview();
    console.remove_agent(2);
    match.run_for(4s);
    EXPECT_EQ(page.number("/overview/processes/1/silentThreads"), 1);
    EXPECT_EQ(page.number("/overview/totals/rooms"), 1);
    match.run_for(8s);
    EXPECT_EQ(page.number("/overview/totals/rooms"), 0);
    EXPECT_EQ(page.at("/overview/processes").as_array().size(), 1U);
}

TEST_F(ConsoleOverview, CostsNothingBeforeItIsOpenedOrAfterItIsClosed) {
    joined();
    std::size_t messages = 0;
    match.bus().loses = [&](std::string_view subject, const std::string&) {
        messages += subject.starts_with("tickwire.survey") || subject.starts_with("tickwire.inspect") ? 1 : 0;
        return false;
    };
    const std::size_t subscriptions = match.bus().subscription_count();
    console.connect();
    match.run_for(3s);
    EXPECT_EQ(messages, 0U);

    opened().socket.hang_up();
    match.run_for(1s);
    EXPECT_GT(std::exchange(messages, 0), 0U);
    match.run_for(10s);
    EXPECT_EQ(messages, 0U);
    EXPECT_EQ(match.bus().subscription_count(), subscriptions);
    EXPECT_TRUE(console.console().is_idle());
}

}  // namespace
}  // namespace tickwire::testing
