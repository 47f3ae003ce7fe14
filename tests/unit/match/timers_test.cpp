#include "tests/unit/match/desk.hpp"

#include <tickwire/limits.hpp>

namespace tickwire::testing {
namespace {

using ::testing::Gt;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;

class Timers : public DeskTest {
protected:
    /// Returns the frame in which the action ran.
    Frame set(const std::function<void(World&)>& action) {
        Frame frame = 0;
        in_game([&] {
            frame = desk.world->frame();
            action(*desk.world);
        });
        return frame;
    }
};

TEST_F(Timers, FireOnceInOrderOfDueFrameAndThenOfSetting) {
    const Frame start = set([](World& world) {
        world.set_timer("c", 1s);
        world.set_timer("a", 1s);
        world.set_timer("b", 1s + 1us);
        world.set_timer("z", 990ms);
        world.set_timer("now", {});
        world.set_timer("past", -1h);
    });
    match.run_for(5s);
    EXPECT_THAT(desk.fired,
                ElementsAre(Pair("now", start + 1), Pair("past", start + 1), Pair("c", start + 60),
                            Pair("a", start + 60), Pair("z", start + 60), Pair("b", start + 61)));
}

TEST_F(Timers, AreReplacedByNameAndCancelledEvenInTheFrameThatTheyAreDue) {
    desk.on_timer = [&](const std::string& /*name*/, const Record& data) {
        EXPECT_EQ(data, note_of(2));
        desk.world->cancel_timer("second");
    };
    const Frame start = set([](World& world) {
        world.set_timer("first", 500ms, note_of(1));
        world.set_timer("first", 1s, note_of(2));
        world.set_timer("second", 1s);
        world.cancel_timer("unknown");
    });
    match.run_for(2s);
    EXPECT_THAT(desk.fired, ElementsAre(Pair("first", start + 60)));
}

TEST_F(Timers, ThatSetThemselvesAgainFireOnceAFrame) {
    desk.on_timer = [&](const std::string& name, const Record& /*data*/) {
        if (desk.fired.size() < 3) desk.world->set_timer(name, {});
    };
    const Frame start = set([](World& world) { world.set_timer("again", {}); });
    match.run_for(1s);
    EXPECT_THAT(desk.fired,
                ElementsAre(Pair("again", start + 1), Pair("again", start + 2), Pair("again", start + 3)));
}

TEST_F(Timers, FireBeforeTheEventsOfTheirFrame) {
    desk.on_event = [&] {
        if (desk.handled.size() == 1) desk.world->set_timer("next", {});
    };
    desk.on_timer = [&](const std::string& /*name*/, const Record& /*data*/) { desk.handled.push_back(0); };
    for (int value = 1; value <= 4; ++value) ASSERT_FALSE(client.core().send(note_of(value)));
    match.run_for(1s);
    EXPECT_THAT(desk.handled, ElementsAre(1, 2, 0, 3, 4));
}

TEST_F(Timers, WakeASleepingRoomOnTheirFrameAndCanAnswerARestingClient) {
    client.is_hidden = true;
    Frame start = 0;
    desk.on_request = [&](const Request& /*request*/) {
        start = desk.world->frame();
        desk.world->set_timer("later", 60s);
    };
    desk.on_timer = [&](const std::string& /*name*/, const Record& /*data*/) { desk.requests[0].reply(); };
    match.run_for(10s);
    make_request(match, client, 1, 2min);
    match.run_for(60s);
    EXPECT_THAT(outcomes_of(client), IsEmpty());
    match.run_for(200ms);
    EXPECT_THAT(outcomes_of(client), ElementsAre("1: 0"));
    EXPECT_THAT(desk.fired, ElementsAre(Pair("later", start + 3600)));
    EXPECT_LT(match.simulation().stats().ticks, 600U);
}

TEST_F(Timers, FireLateAndInOrderAfterAStall) {
    const Frame start = set([](World& world) {
        world.set_timer("second", 600ms);
        world.set_timer("first", 500ms);
    });
    match.stall_simulation(1s);
    match.run_for(2s);
    EXPECT_THAT(desk.fired, ElementsAre(Pair("first", Gt(start + 50)), Pair("second", Gt(start + 50))));
}

class SavedTimers : public Timers {
protected:
    void SetUp() override {
        start = set([](World& world) {
            world.set_timer("b", 10s, note_of(1));
            world.set_timer("a", 10s, note_of(2));
            world.set_timer("fired", 1s);
        });
        match.run_for(3s);
        desk.fired.clear();
        desk.on_create = [this] { desk.world->set_timer("the constructor's", 1s); };
        desk.on_timer = [this](const std::string& /*name*/, const Record& data) { saved.push_back(data); };
    }

    void expect_both_on_time() {
        match.run_for(15s);
        EXPECT_THAT(desk.fired, ElementsAre(Pair("b", start + 600), Pair("a", start + 600)));
        EXPECT_THAT(saved, ElementsAre(note_of(1), note_of(2)));
    }

    Frame start = 0;
    std::vector<Record> saved;
};

TEST_F(SavedTimers, SurviveACrash) {
    crash();
    expect_both_on_time();
}

TEST_F(SavedTimers, SurviveAHandover) {
    hand_over();
    expect_both_on_time();
}

TEST_F(Timers, ThrowAtTheCallThatPassesALimit) {
    set([](World& world) {
        const auto throws = [](const char* text) { return ThrowsMessage<std::logic_error>(HasSubstr(text)); };
        Record large{ask.reply};
        large.set(pages, {std::string(limits::timer_bytes, 'x')});
        EXPECT_THAT([&] { world.set_timer("big", 1s, large); },
                    throws("'big' takes 4105 bytes, and the limit is 4096"));
        EXPECT_THAT([&] { world.set_timer("", 1s); }, throws("1 to 64 bytes"));
        EXPECT_THAT([&] { world.set_timer(std::string(65, 'x'), 1s); }, throws("not 65"));
        EXPECT_THAT([&] { world.set_timer("never", Duration::max()); }, throws("within a year"));
        for (std::size_t i = 0; i < limits::timers; ++i) world.set_timer(std::to_string(i), 1s);
        EXPECT_THAT([&] { world.set_timer("more", 1s); }, throws("at most 4096 timers"));
        world.set_timer("0", 1s);
    });
    EXPECT_THAT(desk.fired, IsEmpty());
    match.run_for(2s);
    EXPECT_THAT(desk.fired, SizeIs(limits::timers));
}

TEST(GameRates, OverrideTheServersForItsClientsAndTimers) {
    Desk desk;
    desk.on_create = [&] { desk.world->set_timer("soon", 2s); };
    GameDefinition definition = desk.definition();
    definition.rates = {.tick_rate = 5, .send_every = 1};
    Match match{definition};
    VirtualClient& client = match.join();
    match.run_for(1700ms);
    EXPECT_EQ(client.core().room()->rates, definition.rates);
    EXPECT_THAT(desk.fired, IsEmpty());
    match.run_for(400ms);
    EXPECT_THAT(desk.fired, ElementsAre(Pair("soon", 10)));
}

TEST(GameRates, ThatAreInvalidAreRefusedByName) {
    Desk desk;
    GameDefinition definition = desk.definition();
    definition.rates = {.tick_rate = 2, .send_every = 3};
    EXPECT_THAT([&] { Match match{definition}; },
                ThrowsMessage<std::invalid_argument>(HasSubstr("game 'desk': the tick rate must be")));
}

}  // namespace
}  // namespace tickwire::testing
