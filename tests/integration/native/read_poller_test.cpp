#include "services/gateway/tcp/read_poller.hpp"

#include "tests/integration/native/raw_client.hpp"

#include <gtest/gtest.h>
#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include <deque>

namespace tickwire::test {
namespace {

/// Enough sockets that the poller pauses.
class BusyPoller : public testing::Test {
protected:
    struct Pair {
        boost::asio::local::stream_protocol::socket near;
        boost::asio::local::stream_protocol::socket far;
    };

    struct ByteReader : ReadPoller::Listener {
        ByteReader(Pair& from, std::string& into) : pair(from), received(into) {}

        void handle_readable(TimePoint /*now*/) override {
            char byte = 0;
            pair.near.receive(boost::asio::buffer(&byte, 1));
            received += byte;
        }

        Pair& pair;
        std::string& received;
    };

    void SetUp() override {
        while (pairs.size() < ReadPoller::min_sockets_to_pause) {
            Pair& pair =
                pairs.emplace_back(Pair{decltype(Pair::near){context}, decltype(Pair::far){context}});
            boost::asio::local::connect_pair(pair.near, pair.far);
            // The sockets belong to a context that never runs.
            ASSERT_TRUE(poller.add(pair.near.native_handle(), std::make_shared<ByteReader>(pair, received)));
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
    ReadPoller poller{loop.get_executor()};
    std::string received;
};

TEST_F(BusyPoller, ReportsAllThatAreReadyInOneTurnOfTheLoop) {
    for (std::size_t i = 0; i < pairs.size(); ++i) send(i, "x");
    run_until_received(1);
    EXPECT_EQ(received.size(), pairs.size());
}

TEST_F(BusyPoller, ReportsInputAgainUntilItIsRead) {
    send(7, "abc");
    run_until_received(3);
    EXPECT_EQ(received, "abc");
}

TEST_F(BusyPoller, SleepsWhenNothingComesAndWakesWhenSomethingDoes) {
    send(7, "a");
    run_until_received(1);
    ASSERT_EQ(loop.run_one_for(patience), 1U) << "the poll that finds nothing";
    EXPECT_EQ(loop.run_for(10 * ReadPoller::pause), 0U);

    send(8, "b");
    run_until_received(2);
    EXPECT_EQ(received, "ab");
}

}  // namespace
}  // namespace tickwire::test
