#include "services/gateway/tcp/read_poller.hpp"

#include "tests/integration/native/raw_client.hpp"

#include <gtest/gtest.h>
#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include <deque>

namespace tickwire::test {
namespace {

/// Enough sockets that the poller pauses. The parameter allows io_uring.
class BusyPoller : public testing::TestWithParam<bool> {
protected:
    struct Pair {
        boost::asio::local::stream_protocol::socket near;
        boost::asio::local::stream_protocol::socket far;
    };

    struct Recorder final : ReadPoller::Listener {
        explicit Recorder(std::string& into) : received(into) {}

        void handle_input(std::string_view bytes, TimePoint /*now*/) override { received += bytes; }
        void handle_end() override { received += "(end)"; }

        std::string& received;
    };

    void SetUp() override {
        while (pairs.size() < ReadPoller::min_sockets_to_pause) {
            Pair& pair =
                pairs.emplace_back(Pair{decltype(Pair::near){context}, decltype(Pair::far){context}});
            boost::asio::local::connect_pair(pair.near, pair.far);
            // The sockets belong to a context that never runs.
            ASSERT_TRUE(poller.add(pair.near.native_handle(), std::make_shared<Recorder>(received)));
        }
    }

    void send(std::size_t index, std::string_view bytes) {
        pairs[index].far.send(boost::asio::buffer(bytes));
    }

    void run_until_received(std::size_t count) {
        while (received.size() < count) ASSERT_GT(loop.run_one_for(patience), 0U);
    }

    boost::asio::io_context context;
    std::deque<Pair> pairs;
    boost::asio::io_context loop{1};
    SocketIo io{GetParam()};
    ReadPoller poller{loop.get_executor(), io, {.read_bytes = 2}};
    std::string received;
};

TEST_P(BusyPoller, ReportsAllThatAreReadyInOneTurnOfTheLoop) {
    for (std::size_t i = 0; i < pairs.size(); ++i) send(i, "x");
    run_until_received(1);
    EXPECT_EQ(received.size(), pairs.size());
}

TEST_P(BusyPoller, ReadsLongInputInSeveralPolls) {
    send(7, "abc");
    run_until_received(3);
    EXPECT_EQ(received, "abc");
}

TEST_P(BusyPoller, SleepsWhenNothingComesAndWakesWhenSomethingDoes) {
    send(7, "a");
    run_until_received(1);
    ASSERT_EQ(loop.run_one_for(patience), 1U) << "the poll that finds nothing";
    EXPECT_EQ(loop.run_for(10 * ReadPoller::pause), 0U);

    send(8, "b");
    run_until_received(2);
    EXPECT_EQ(received, "ab");
}

TEST_P(BusyPoller, ReportsTheEndAfterTheLastInput) {
    send(7, "a");
    pairs[7].far.close();
    run_until_received(2);
    EXPECT_EQ(received, "a(end)");
}

TEST_P(BusyPoller, PausesUntilJustBeforeTheNextFrameIfItKnowsWhenThatIs) {
    using namespace std::chrono_literals;
    const TimePoint second{1s};
    EXPECT_EQ(poller.end_of_pause(second), second + ReadPoller::pause);

    poller.set_tick_rate(100);
    EXPECT_EQ(poller.end_of_pause(second), second + 9ms);
    EXPECT_EQ(poller.end_of_pause(second + 9ms), second + 19ms);

    poller.set_tick_rate(10);
    EXPECT_EQ(poller.end_of_pause(second), second + 19ms);
}

INSTANTIATE_TEST_SUITE_P(IoUring, BusyPoller, testing::Bool());

}  // namespace
}  // namespace tickwire::test
