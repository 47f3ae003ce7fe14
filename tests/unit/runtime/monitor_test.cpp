#include "services/runtime/monitor.hpp"

#include <gmock/gmock.h>

namespace tickwire {
namespace {

using namespace std::literals;
using testing::HasSubstr;

class MonitorTest : public testing::Test {
protected:
    const TimePoint start{1h};
    Monitor monitor;
    const std::size_t first = monitor.add_loop(start);
    const std::size_t second = monitor.add_loop(start);
};

TEST_F(MonitorTest, IsReadyOnceEveryLoopHasSaidSo) {
    monitor.handle_report(first, {.time = start});
    EXPECT_EQ(monitor.readiness(start).json, R"({"ready":false,"reasons":["the server is starting"]})");

    monitor.handle_report(second, {.time = start});
    EXPECT_TRUE(monitor.readiness(start).is_ok);
}

TEST_F(MonitorTest, GivesEachReasonOnceAndStaysHealthy) {
    monitor.handle_report(first, {.time = start, .why_unready = {"no bus"}});
    monitor.handle_report(second, {.time = start, .why_unready = {"no bus"}});
    monitor.handle_stop();

    EXPECT_EQ(monitor.readiness(start).json,
              R"({"ready":false,"reasons":["no bus","the server is stopping"]})");
    EXPECT_TRUE(monitor.health(start).is_ok);
}

TEST_F(MonitorTest, FailsWhileAnyLoopIsSilent) {
    monitor.handle_report(first, {.time = start + 4s});
    monitor.handle_report(second, {.time = start});
    EXPECT_TRUE(monitor.health(start + 4999ms).is_ok);

    EXPECT_EQ(monitor.health(start + 5s).json,
              R"({"healthy":false,"reasons":["an event loop has been stuck for 5 s"]})");
    EXPECT_FALSE(monitor.readiness(start + 5s).is_ok);

    monitor.handle_report(second, {.time = start + 6s});
    EXPECT_TRUE(monitor.health(start + 6s).is_ok);
}

TEST_F(MonitorTest, SumsTheMetricsOfItsLoops) {
    const auto report = [this](std::size_t loop, const std::string& label, double observed) {
        prometheus::Histogram histogram{{1.0, 2.0}};
        histogram.Observe(observed);
        MetricsPage page;
        page.gauge("rooms", "", 3);
        page.condition("all_up", "", true);
        page.condition("one_up", "", loop == first);
        page.counters("ends_total", "", {{{{"why", "shared"}}, 2}, {{{"why", label}}, 1}});
        page.histogram("seconds", "", histogram);
        monitor.handle_report(loop, {.time = start, .metrics = page});
    };
    report(first, "a", 0.5);
    report(second, "b", 1.5);

    for (const char* series :
         {"rooms 6", "all_up 1", "one_up 0", R"(ends_total{why="shared"} 4)", R"(ends_total{why="b"} 1)",
          R"(seconds_bucket{le="1"} 1)", R"(seconds_bucket{le="2"} 2)", "seconds_sum 2"}) {
        EXPECT_THAT(monitor.metrics(), HasSubstr("\ntickwire_"s + series + '\n'));
    }
}

}  // namespace
}  // namespace tickwire
