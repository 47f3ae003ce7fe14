#include "services/gateway/limits/flood_guard.hpp"

#include <gtest/gtest.h>

namespace tickwire {
namespace {

using namespace std::chrono_literals;

struct Sender {
    /// One read, which completes so many messages.
    void send(std::size_t bytes, int messages = 1) {
        guard.handle_read(bytes, now);
        for (int i = 0; i < messages; ++i) guard.handle_message();
    }

    /// Returns how long it took to be found out, or the whole length.
    Duration keep_sending(std::size_t bytes, Duration interval, Duration length) {
        const TimePoint begin = now;
        for (; now < begin + length && !guard.is_flooded(); now += interval) send(bytes);
        return now - begin;
    }

    FloodGuard::Options options;
    FloodGuard guard{options};
    TimePoint now{24h * 30};
};

TEST(FloodGuard, BearsAMessageForEachFrameOfAFastScreenAndTheBurstAfterALongStall) {
    Sender client;
    client.keep_sending(100, 4ms, 10min);
    client.now += 30s;
    for (int read = 0; read < 500; ++read) client.send(1500, 15);
    client.keep_sending(100, 4ms, 1min);

    EXPECT_FALSE(client.guard.is_flooded());
}

TEST(FloodGuard, FindsTwiceTheRateOutWhenTheBurstIsSpent) {
    Sender chatty;
    EXPECT_NEAR(to_seconds(chatty.keep_sending(10, 1ms, 1h)), 20, 0.01);
    EXPECT_EQ(chatty.guard.closure(),
              (Closure{CloseCode::flooding, "the client sent more than 500 messages a second"}));

    Sender bulky;
    EXPECT_NEAR(to_seconds(bulky.keep_sending(2048, 7812us, 1h)), 20, 0.05);
    EXPECT_EQ(bulky.guard.closure().reason, "the client sent more than 131072 bytes a second");
}

TEST(FloodGuard, CountsEachMessageOfOneReadOnceAndSavesUpOnlyOneBurst) {
    Sender client{{.messages = 10, .burst = 2s}};
    client.now += 1h;
    client.send(100, 20);
    EXPECT_FALSE(client.guard.is_flooded());

    client.guard.handle_message();
    EXPECT_TRUE(client.guard.is_flooded());
}

TEST(FloodGuard, CountsReadsThatCompleteNothingAndDoesNotRelent) {
    Sender client{{.messages = 10, .burst = 1s}};
    for (int i = 0; i < 11; ++i) client.send(6, 0);
    client.now += 1h;
    client.send(6);

    EXPECT_TRUE(client.guard.is_flooded());
}

TEST(FloodGuard, CountsALargeMessageOnceHoweverManyReadsItTakes) {
    Sender client{{.messages = 1, .burst = 1s}};
    for (int i = 0; i < 31; ++i) client.send(2048, 0);
    client.send(2048);
    EXPECT_FALSE(client.guard.is_flooded());

    client.send(2048);
    EXPECT_TRUE(client.guard.is_flooded());
}

}  // namespace
}  // namespace tickwire
