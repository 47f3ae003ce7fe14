#include "services/runtime/monitor.hpp"
#include "tests/support/match.hpp"
#include "tests/support/yard.hpp"

#include <tickwire/log.hpp>
#include <tickwire/metrics.hpp>
#include <tickwire/predict.hpp>

#include <gmock/gmock.h>

#include <cstdlib>
#include <iostream>
#include <thread>

namespace tickwire::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::Not;

auto is_misuse(const std::string& cause) {
    return ::testing::ThrowsMessage<std::logic_error>(HasSubstr(cause));
}

std::string stderr_of(const auto& action) {
    ::testing::internal::CaptureStderr();
    action();
    return ::testing::internal::GetCapturedStderr();
}

TEST(GameLog, GoesToStandardErrorWithoutAServer) {
    const std::string text = stderr_of([] {
        log_debug("unseen");
        log_warning("lap ", 2, " of \n\x9b");
    });
    EXPECT_EQ(text, "warning: lap 2 of \\x0a\\x9b\n");
}

TEST(GameMetrics, AreSharedByEqualDeclarationsOnAnyThread) {
    const Counter shots{"shots_total", "Shots", {"gun"}};
    {
        const auto shoot = [] {
            for (int i = 0; i < 1000; ++i) Counter{"shots_total", "Shots", {"gun"}}.add(1, {"bow"});
        };
        const std::jthread first{shoot};
        const std::jthread second{shoot};
    }
    EXPECT_EQ(shots.value({"bow"}), 2000);
    EXPECT_EQ(shots.value({"sling"}), 0);
}

TEST(GameMetrics, ShowInPrometheusFormat) {
    Gauge{"tide", "High\\low\n"}.set(-1.5);
    const Histogram laps{"lap_seconds", "Laps", {1, 2}, {"track"}};
    for (const double seconds : {0.5, 2.0, 9.0}) laps.observe(seconds, {"oval"});

    EXPECT_EQ(laps.count({"oval"}), 3U);
    EXPECT_EQ(laps.sum({"oval"}), 11.5);
    const std::string page = Monitor{}.metrics();
    EXPECT_THAT(page, HasSubstr("# HELP tide High\\\\low\\\\x0a\n# TYPE tide gauge\ntide -1.5\n"));
    EXPECT_THAT(page, HasSubstr(R"(lap_seconds_count{track="oval"} 3
lap_seconds_sum{track="oval"} 11.5
lap_seconds_bucket{track="oval",le="1"} 1
lap_seconds_bucket{track="oval",le="2"} 2
lap_seconds_bucket{track="oval",le="+Inf"} 3
)"));
}

TEST(GameMetrics, CountLabelsBeyondTheLimitAsOther) {
    const Counter visits{"visits_total", "Visits", {"name"}};
    for (int i = 0; i < 300; ++i) visits.add(1, {std::to_string(i)});
    visits.add(1, {"255"});

    EXPECT_EQ(visits.value({"255"}), 2);
    EXPECT_EQ(visits.value({"other"}), 44);
    EXPECT_THAT(Monitor{}.metrics(), Not(HasSubstr(R"(name="256")")));
}

TEST(GameMetrics, MakeAnyLabelShortAndValidWithoutRepeatingASeries) {
    const Counter words{"words_total", "Words", {"word"}};
    for (const std::string word : {"\xfe", "\xff", "?"}) words.add(1, {word});
    words.add(1, {std::string(127, 'a') + "ébc"});

    const std::string page = Monitor{}.metrics();
    EXPECT_THAT(page, HasSubstr("words_total{word=\"?\"} 3\n"));
    EXPECT_THAT(page, HasSubstr("{word=\"" + std::string(127, 'a') + "?\"} 1\n"));
}

TEST(GameMetrics, RefuseDeclarationsThatWouldSpoilThePage) {
    for (const char* name : {"", "2nd", "a b", "a-b", "__a"})
        EXPECT_THAT([&] { Gauge(name, ""); }, is_misuse("needs a name"));
    EXPECT_THAT([] { Gauge("tickwire_rooms", ""); }, is_misuse("'tickwire_rooms' begins with"));
    EXPECT_THAT([] { Gauge("a", "", {"le"}); }, is_misuse("label 'le'"));
    EXPECT_THAT([] { Gauge("a", "", {"x", "x"}); }, is_misuse("twice"));
    EXPECT_THAT([] { Gauge("a", "", std::vector<std::string>(9)); }, is_misuse("more than 8 labels"));
    for (const std::vector<double>& bounds : std::vector<std::vector<double>>{{}, {1, 1}, {1, unbounded}})
        EXPECT_THAT([&] { Histogram("a", "", bounds); }, is_misuse("ascending bounds"));

    const Gauge taken{"duel_count", ""};
    EXPECT_THAT([] { Counter("duel_count", ""); }, is_misuse("declared differently"));
    EXPECT_THAT([] { Histogram("duel", "", {1}); }, is_misuse("over the name duel_count"));
}

TEST(GameMetrics, AreLimitedInNumber) {
    // In a process of its own, since metrics are never removed.
    const auto declare_many = [] {
        try {
            for (int i = 0; i <= 256; ++i) std::ignore = Gauge{"many_" + std::to_string(i), ""};
        } catch (const std::logic_error& error) {
            std::cerr << error.what();
        }
        std::_Exit(0);
    };
    EXPECT_EXIT(declare_many(), ::testing::ExitedWithCode(0), "limit of 256 metrics");
}

TEST(GameMetrics, RefuseBadUsesAndStayAsTheyWere) {
    const Counter goals{"goals_total", "Goals"};
    EXPECT_THAT([&] { goals.add(-1); }, is_misuse("cannot go down"));
    EXPECT_THAT([&] { goals.add(std::nan("")); }, is_misuse("not finite"));
    EXPECT_THAT([&] { goals.add(1, {"home"}); }, is_misuse("one value for each"));
    EXPECT_EQ(goals.value(), 0);
}

struct TalkativeYard : yard::Yard {
    static inline const Gauge open{"yards", "Open yards"};

    TalkativeYard(World& of, std::string name, int& made) : Yard(of), name_(std::move(name)) {
        ++made;
        open.add(1);
    }
    ~TalkativeYard() override { open.add(-1); }

    void tick() override { log_info(name_); }

private:
    std::string name_;
};

TEST(GameTelemetry, IsSilentInAPredictingClient) {
    int made = 0;
    const std::string text = stderr_of([&] {
        Match match{define_game<TalkativeYard>("yard", yard::schema, "server", std::ref(made))};
        match.join().core().set_prediction(predict<TalkativeYard>("client", std::ref(made)));
        match.run_for(1s);
        EXPECT_EQ(TalkativeYard::open.value(), 1);
    });
    EXPECT_EQ(made, 2);
    EXPECT_EQ(TalkativeYard::open.value(), 0);
    EXPECT_THAT(text, HasSubstr("info: server\n"));
    EXPECT_THAT(text, Not(HasSubstr("client")));
}

}  // namespace
}  // namespace tickwire::testing
