#include "tests/integration/native/client/fixture.hpp"
#include "tests/integration/native/relay.hpp"

#include <future>

namespace tickwire::track {
namespace {

constexpr Field<int> price{"price"};
constexpr Field<bool> won{"won"};
const RequestKind bid{.args = {"bid", {price}}, .reply = {won}};

Record bid_of(int amount) {
    Record args{bid.args};
    args.set(price, amount);
    return args;
}

auto fails_with(RequestError::Code code) {
    return ::testing::Throws<RequestError>(::testing::Field(&RequestError::code, code));
}

TEST_F(NativeClient, GetsRepliesNowAndLaterAcrossAResumeWithNoSample) {
    std::optional<test::Relay> relay{server.port()};
    const std::uint16_t port = relay->port();
    Client client{url_of(port), {.game = "auction"}};
    ASSERT_TRUE(client.wait_until_joined());
    EXPECT_EQ(client.room().value().rates, (Rates{10, 1}));
    EXPECT_THAT([&] { client.request(bid_of(0), 30s).get(); },
                ThrowsMessage<RequestError>("bid more than 0"));

    relay.reset();
    std::future<Record> outbid = client.request(bid_of(10), 30s);
    Record args{bid.args};
    args.set(price, 25);
    std::future<Record> reply = client.request(args, 30s);
    relay.emplace(server.port(), port);

    EXPECT_FALSE(outbid.get().get(won));
    EXPECT_TRUE(reply.get().get(won));
    EXPECT_EQ(client.stats().resumes, 1);
}

TEST_F(NativeClient, TellsWhyARequestHasNoReply) {
    std::optional<test::Relay> relay{server.port()};
    std::optional<Client> client{std::in_place, url_of(relay->port()), ClientOptions{.game = "auction"}};
    ASSERT_TRUE(client->wait_until_joined());
    EXPECT_THROW(client->request(Record{echo}), std::invalid_argument);
    EXPECT_THAT([&] { client->request(bid_of(0), 30s).get(); }, fails_with(RequestError::Code::failed));

    relay.reset();
    EXPECT_THAT([&] { client->request(bid_of(1), 50ms).get(); }, fails_with(RequestError::Code::timed_out));
    const std::shared_future<Record> abandoned = client->request(bid_of(2), 1h);
    client.reset();
    EXPECT_THAT([&] { abandoned.get(); }, fails_with(RequestError::Code::closed));
}

}  // namespace
}  // namespace tickwire::track
