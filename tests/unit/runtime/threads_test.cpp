#include "services/bus/local_store.hpp"
#include "services/bus/thread_bus.hpp"

#include <gmock/gmock.h>

#include <semaphore>
#include <thread>

namespace tickwire {
namespace {

using namespace std::literals;
using testing::ElementsAre;

struct End {
    explicit End(ThreadBus::Hub& hub) : bus(hub, [this] { wakes.release(); }) {}

    [[nodiscard]] auto listen(std::string subject) {
        return bus.subscribe(std::move(subject), [this](std::string_view payload, TimePoint) {
            heard.emplace_back(payload);
            last_address = payload.data();
        });
    }

    std::counting_semaphore<> wakes{0};
    ThreadBus bus;
    std::vector<std::string> heard;
    const void* last_address = nullptr;
};

class ThreadBusTest : public testing::Test {
protected:
    ThreadBus::Hub hub;
    End first{hub};
    End second{hub};
};

TEST_F(ThreadBusTest, WakesOnlySubscribersAndOnceForABatch) {
    std::ignore = first.listen("a");
    const auto subscription = second.listen("a");
    first.bus.publish("a", "1");
    first.bus.publish("a", "2");

    EXPECT_FALSE(first.wakes.try_acquire());
    EXPECT_TRUE(second.wakes.try_acquire());
    EXPECT_FALSE(second.wakes.try_acquire());
    second.bus.deliver({});
    EXPECT_THAT(second.heard, ElementsAre("1", "2"));
}

TEST_F(ThreadBusTest, SharesOneCopyOfAPayload) {
    const auto one = first.listen("a"), other = second.listen("a");
    first.bus.publish("a", std::string(1000, 'x'));
    first.bus.deliver({});
    second.bus.deliver({});

    EXPECT_NE(first.last_address, nullptr);
    EXPECT_EQ(first.last_address, second.last_address);
}

TEST_F(ThreadBusTest, DropsOnlyForTheThreadThatIsBehind) {
    const auto one = first.listen("a"), other = second.listen("a");
    for (int i = 0; i < 10; ++i) {
        first.bus.publish("a", std::string(ThreadBus::max_queued_bytes / 9, 'x'));
        first.bus.deliver({});
    }
    second.bus.deliver({});
    first.bus.publish("a", "after");
    second.bus.deliver({});

    EXPECT_EQ(first.heard.size(), 10);
    EXPECT_EQ(second.bus.dropped(), 2);
    EXPECT_EQ(second.heard.back(), "after");
}

TEST_F(ThreadBusTest, KeepsEachPublishersOrderAcrossSubjects) {
    constexpr int count = 10'000;
    const auto even = first.listen("0"), odd = first.listen("1");
    const auto publish = [this](char name) {
        End own{hub};
        for (int i = 0; i < count; ++i) own.bus.publish(std::to_string(i % 2), name + std::to_string(i));
    };
    const std::jthread a{publish, 'a'}, b{publish, 'b'};

    while (std::ssize(first.heard) < 2L * count) {
        ASSERT_TRUE(first.wakes.try_acquire_for(30s));
        first.bus.deliver({});
    }
    std::map<char, int> next;
    for (const std::string& text : first.heard) ASSERT_EQ(text.substr(1), std::to_string(next[text[0]]++));
}

TEST(LocalStoreTest, ForgetsAbandonedValuesButNotThoseOfAStalledThread) {
    LocalStore::Contents contents;
    TimePoint now{1h};
    const auto at_once = [&](const auto& action) { action(now); };
    LocalStore stalled{contents, at_once}, running{contents, at_once};
    const auto write = [&](LocalStore& store, const std::string& name) {
        const Store::Key key{.name = name};
        const Store::Revision revision = contents.entries.contains(key) ? contents.entries[key].revision : 0;
        store.put(key, revision, [] { return "lease"; }, [](const Store::Result&, TimePoint) {});
    };
    write(stalled, "waiting");
    write(running, "abandoned");

    for (const TimePoint end = now + 5min; now < end; now += 1s) write(running, "live");
    write(stalled, "first-after-the-stall");

    EXPECT_TRUE(contents.entries.contains({.name = "waiting"}));
    EXPECT_FALSE(contents.entries.contains({.name = "abandoned"}));
}

}  // namespace
}  // namespace tickwire
