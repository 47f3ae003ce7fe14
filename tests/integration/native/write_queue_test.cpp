#include "services/gateway/websocket/write_queue.hpp"

#include "services/gateway/tcp/listener.hpp"
#include "tests/integration/native/raw_client.hpp"

#include <gtest/gtest.h>
#include <boost/asio/post.hpp>

#include <random>

namespace tickwire::test {
namespace {

using namespace std::literals;

/// Far more than the kernel takes for a client that is not reading.
constexpr std::size_t huge = std::size_t{8} * 1024 * 1024;
constexpr auto huge_header = "\x82\x7f\0\0\0\0\0\x80\0\0"sv;

std::string noise(std::size_t size) {
    std::minstd_rand random{size};
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
}

/// The parameter allows io_uring.
class WriteQueueTest : public testing::TestWithParam<bool> {
protected:
    void SetUp() override {
        ASSERT_TRUE(loop.run_until([this] { return queue != nullptr; }, patience));
    }

    void send(std::string_view message) { queue->send_message(std::array{message}); }

    EventLoop loop;
    SocketIo io{GetParam()};
    SendBatch batch{loop.executor(), io};
    std::shared_ptr<WriteQueue> queue;
    Listener listener{loop.executor(),
                      {.host = "127.0.0.1", .max_sockets = 3},
                      [this](Socket socket, const UsageCounter::Handle& /*token*/) {
                          queue = std::make_shared<WriteQueue>(std::move(socket), batch);
                      }};
    RawClient client{loop, listener.endpoint()};
};

TEST_P(WriteQueueTest, SendsPartsAsOneFrameWithoutDelay) {
    queue->send_message(std::array{"sha"sv, ""sv, "red"sv});

    boost::asio::ip::tcp::no_delay no_delay;
    queue->socket().lend().get_option(no_delay);
    EXPECT_TRUE(no_delay.value());
    EXPECT_EQ(queue->waiting_bytes(), 0);
    EXPECT_EQ(client.read(8), "\x82\x06shared");
}

TEST_P(WriteQueueTest, WritesEachLengthInItsShortestForm) {
    const std::vector<std::pair<std::size_t, std::string_view>> headers{
        {0, "\x82\0"sv},
        {125, "\x82\x7d"sv},
        {126, "\x82\x7e\0\x7e"sv},
        {65'535, "\x82\x7e\xff\xff"sv},
        {65'536, "\x82\x7f\0\0\0\0\0\x01\0\0"sv}};
    for (const auto& [length, header] : headers) {
        send(noise(length));
        EXPECT_EQ(client.read(header.size()), header);
        EXPECT_TRUE(client.read(length) == noise(length)) << length;
    }
}

TEST_P(WriteQueueTest, SendsMorePartsThanOneSystemCallTakes) {
    const std::string part(100, 'x');
    queue->send_message(std::vector<std::string_view>(100, part));

    EXPECT_EQ(client.read(10'004), "\x82\x7e\x27\x10" + std::string(10'000, 'x'));
}

TEST_P(WriteQueueTest, FinishesAPartlyWrittenFrameFirstAndSendsNothingAfterAClose) {
    const std::string message = noise(huge);
    const std::string_view whole = message;
    queue->send_message(
        std::array{whole.substr(0, 100), whole.substr(100, huge / 2), whole.substr(100 + huge / 2)});
    ASSERT_GT(queue->waiting_bytes(), 0);
    ASSERT_LT(queue->waiting_bytes(), huge);

    queue->send_raw("\x8a\x02hi");
    queue->send_close({CloseCode::going_away, "bye"});
    send("too late");
    queue->send_ping();
    queue->send_close({CloseCode::normal, "again"});
    queue->finish(queue);

    EXPECT_EQ(client.read(huge_header.size()), huge_header);
    EXPECT_TRUE(client.read(huge) == message);
    EXPECT_EQ(client.read_to_end(), "\x8a\x02hi" + close_frame(1001, "bye"));
}

TEST_P(WriteQueueTest, KeepsTheMessagesOfManyProducersWholeAndInOrderForASlowReader) {
    send(noise(huge));
    EXPECT_EQ(client.read(huge_header.size()), huge_header);
    std::string expected = noise(huge);
    std::string received;

    for (int round = 0; round < 1000; ++round) {
        for (const char producer : {'a', 'b', 'c', 'd'}) {
            const std::string message = producer + std::to_string(round);
            boost::asio::post(loop.executor(), [this, message] { send(message); });
            expected += std::string{'\x82', static_cast<char>(message.size())} + message;
        }
        loop.poll();
        received += client.read(1000);
        ASSERT_GT(queue->waiting_bytes(), 0);
    }
    queue->finish(queue);

    EXPECT_TRUE(received + client.read_to_end() == expected);
}

TEST_P(WriteQueueTest, ClosesTheSocketRatherThanGrowPastItsBound) {
    const std::string message = noise(1000);
    std::size_t most_waiting = 0;
    for (std::size_t sent = 0; sent < huge && queue->socket().is_open(); sent += message.size()) {
        send(message);
        most_waiting = std::max(most_waiting, queue->waiting_bytes());
    }

    EXPECT_FALSE(queue->socket().is_open());
    EXPECT_NEAR(most_waiting, WriteQueue::max_backlog_bytes, 1004);
    EXPECT_EQ(queue->waiting_bytes(), 0);
}

TEST_P(WriteQueueTest, LetsGoOfItsBacklogWhenTheClientVanishes) {
    send(std::string(huge, 'x'));
    client.close();

    EXPECT_TRUE(loop.run_until([this] { return !queue->socket().is_open(); }, patience));
    EXPECT_EQ(queue->waiting_bytes(), 0);
}

TEST_P(WriteQueueTest, CutsACloseReasonToWholeValidCharacters) {
    const std::string filler(120, 'x');
    queue->send_close({CloseCode::unknown_game, "\xff" + filler + "€€"});
    queue->finish(queue);

    EXPECT_EQ(client.read_to_end(), close_frame(4004, "?" + filler));
}

TEST_P(WriteQueueTest, QueuesWhatABatchCouldNotSendWithoutHoldingUpTheOthers) {
    const auto slow = std::exchange(queue, nullptr);
    RawClient other{loop, listener.endpoint()};
    ASSERT_TRUE(loop.run_until([this] { return queue != nullptr; }, patience));

    std::string expected;
    for (std::size_t size = 1000; slow->waiting_bytes() == 0; size = 1000 + (size + 1) % 1000) {
        expected += noise(size);
        slow->send_raw(noise(size));
        send("x");
        ASSERT_EQ(other.read(3), "\x82\x01x");
    }
    slow->finish(slow);

    EXPECT_TRUE(client.read_to_end() == expected);
}

INSTANTIATE_TEST_SUITE_P(IoUring, WriteQueueTest, testing::Bool());

}  // namespace
}  // namespace tickwire::test
