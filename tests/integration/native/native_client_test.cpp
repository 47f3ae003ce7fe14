#include "tests/integration/native/relay.hpp"
#include "tests/integration/native/track.hpp"
#include "tests/support/yard.hpp"

#include <tickwire/client.hpp>
#include <tickwire/predict.hpp>

#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <future>
#include <map>

namespace tickwire::track {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string url_of(std::uint16_t port) {
    return "ws://127.0.0.1:" + std::to_string(port);
}

std::string read_line(FILE* output) {
    std::array<char, 512> line{};
    if (std::fgets(line.data(), line.size(), output) == nullptr)
        throw std::runtime_error("the program said nothing");
    return {line.data(), std::strcspn(line.data(), "\n")};
}

std::string mint_token(const std::string& flags) {
    const std::unique_ptr<FILE, int (*)(FILE*)> output{
        popen(("'" TRACK_SERVER "' token " + flags).c_str(), "r"), pclose};
    return read_line(output.get());
}

/// The real program, in a process of its own.
class TrackServer {
public:
    explicit TrackServer(const std::string& flags = "")
        : output_(popen(
              ("echo $$; exec '" TRACK_SERVER "' serve --port 0 --log-level off " + flags + " 2>&1").c_str(),
              "r")),
          pid_(std::stoi(read_line(output_))) {
        const std::string line = read_line(output_);
        port_ = static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)));
    }

    ~TrackServer() {
        if (output_ != nullptr) stop();
    }

    [[nodiscard]] std::uint16_t port() const { return port_; }
    [[nodiscard]] std::string url() const { return url_of(port_); }

    /// Returns the wait status.
    int stop() {
        kill(pid_, SIGINT);
        return pclose(std::exchange(output_, nullptr));
    }

private:
    FILE* output_;
    pid_t pid_;
    std::uint16_t port_ = 0;
};

/// A client that draws, and remembers the events that it has seen.
struct Runner {
    explicit Runner(const std::string& url, ClientOptions options = {.game = "track"})
        : client(url, std::move(options)) {}

    void draw() {
        const Scene& scene = client.sample();
        EXPECT_FALSE(scene.events_lost);
        for (const Record& event : scene.events)
            (event.is(beat) ? beats : echoes).push_back(event.get(number));
        if (const Entity* drawn = scene.find(client.avatar())) avatar = *drawn;
    }

    void draw_until(const std::function<bool()>& condition) {
        for (const TimePoint limit = Client::now() + 30s; !condition(); std::this_thread::sleep_for(10ms)) {
            if (Client::now() > limit) throw std::runtime_error("waited in vain: " + client.closure().reason);
            draw();
        }
    }

    void appear() {
        draw_until([this] { return avatar.id() != 0; });
    }

    void predict() {
        client.set_prediction({.step = [](Entity& own, const Record& input, StepInfo info) {
            step(own, input, info.seconds);
        }});
    }

    void hold_speed(double value) {
        Record input{schema.input};
        input.set(speed, value);
        EXPECT_FALSE(client.set_input(input));
    }

    void send_echo(int value) {
        Record event{echo};
        event.set(number, value);
        EXPECT_FALSE(client.send(event));
    }

    [[nodiscard]] bool has_unbroken_beats() const {
        return std::ranges::adjacent_find(beats, [](int a, int b) { return b != a + 1; }) == beats.end();
    }

    Client client;
    Entity avatar{0, runner};
    std::vector<int> beats;
    std::vector<int> echoes;
};

class NativeClient : public ::testing::Test {
protected:
    TrackServer server;
};

TEST_F(NativeClient, HandsItsSeatToALaterClient) {
    std::optional<Runner> first{std::in_place, server.url()};
    first->appear();
    first->send_echo(1);
    first->draw_until([&] { return !first->echoes.empty(); });
    const EntityId avatar = first->avatar.id();
    const PlayerId player = first->client.room()->player;
    const std::string seat = first->client.seat();
    first->client.suspend();
    first.reset();

    Runner second{server.url(), {.game = "track", .seat = seat}};
    second.appear();
    EXPECT_EQ(second.avatar.id(), avatar);
    EXPECT_EQ(second.client.room()->player, player);
    EXPECT_EQ(second.client.seat(), seat);
    second.send_echo(2);
    second.draw_until([&] { return !second.echoes.empty(); });
    EXPECT_THAT(second.echoes, ElementsAre(2));
}

TEST_F(NativeClient, HasItsAvatarOnceJoinedAndTellsThatItsLastEventsWereHandled) {
    Runner runner{server.url()};
    ASSERT_TRUE(runner.client.wait_until_joined());
    EXPECT_NE(runner.client.sample().find(runner.client.avatar()), nullptr);
    for (int i = 0; i < 50; ++i) runner.send_echo(i);
    EXPECT_TRUE(runner.client.leave().get());

    Client cancelled{server.url(), {.game = "track", .network = {.latency = std::chrono::seconds{5}}}};
    EXPECT_TRUE(cancelled.leave().get());
    EXPECT_FALSE(cancelled.wait_until_joined());
}

TEST_F(NativeClient, CallsListenersWithNoFrameLoop) {
    Client client{server.url(), {.game = "track"}};
    double furthest = 0;
    const Listeners listeners{
        .add = [&](const Entity& /*entity*/) { EXPECT_FALSE(client.send(Record{shove})); },
        .change =
            [&](const Entity& entity, const Listeners::Changed& changed) {
                if (changed.contains("distance")) furthest = entity.get(distance);
            },
    };
    while (furthest == 0) ASSERT_TRUE(client.dispatch(listeners));
    EXPECT_EQ(furthest, 1);
}

TEST_F(NativeClient, CallsTheListenersOfTheManual) {
    Client client{server.url(), {.game = "track"}};
    std::map<EntityId, int> table;
    const Listeners listeners{
        .add = [&](const Entity& entity) { table[entity.id()] = entity.get(jumps); },
        .change =
            [&](const Entity& entity, const Listeners::Changed& changed) {
                if (changed.contains("jumps")) table[entity.id()] = entity.get(jumps);
            },
        .remove = [&](const Entity& entity, bool /*is_destroyed*/) { table.erase(entity.id()); },
    };
    while (table.empty() && client.dispatch(listeners)) {
    }
    EXPECT_TRUE(table.contains(client.avatar()));
}

TEST_F(NativeClient, LetsListenersCallTheClientAndThrow) {
    Client client{server.url(), {.game = "track", .reconnect_for = 0s}};
    bool has_echo = false;
    std::vector<int> beats;
    const Listeners listeners{.add =
                                  [&](const Entity&) {
                                      EXPECT_FALSE(client.send(Record{echo}));
                                      throw std::runtime_error("clumsy");
                                  },
                              .event =
                                  [&](const Record& event) {
                                      has_echo |= event.is(echo);
                                      if (event.is(beat)) beats.push_back(event.get(number));
                                  }};
    const auto dispatch_until_echo = [&] {
        while (!has_echo) ASSERT_TRUE(client.dispatch(listeners));
    };
    EXPECT_THAT(dispatch_until_echo, ThrowsMessage<std::runtime_error>("clumsy"));
    dispatch_until_echo();

    server.stop();
    while (client.dispatch(listeners, Duration::max())) {
    }
    EXPECT_EQ(client.state(), ConnectionState::closed);
    ASSERT_FALSE(beats.empty());
    EXPECT_EQ(beats.back() - beats.front() + 1, beats.size());
}

TEST_F(NativeClient, SpawnsMovesAndDespawnsInTheGameFree) {
    Runner watcher{server.url(), {.game = "free", .spectator = true}};
    Client client{server.url(), {.game = "free", .room = "free"}};
    ASSERT_TRUE(client.wait_until_joined());

    constexpr Field<Vec2> place{"position"};
    Record cursor{Kind{"cursor", {place}}};
    cursor.set(place, {3, 4});
    OwnedEntity me = client.spawn(cursor, {.threshold = 0.1});
    if (const auto error = me.set(place, {5, 4})) throw std::runtime_error(error->message);

    watcher.draw_until([&] {
        const Entity* seen = watcher.client.sample().find(me.id());
        return !client.sample().entities.empty() && seen != nullptr && seen->get(place) == Vec2{5, 4};
    });
    EXPECT_EQ(me.values().get(place), (Vec2{5, 4}));
    EXPECT_THAT(me.set(Field<Vec3>{"position"}, {}).value().message, HasSubstr("has another type"));
    EXPECT_THAT(me.set(Field<int>{"owner"}, 9).value().message, HasSubstr("the server's to set"));
    EXPECT_THAT(me.teleport(Field<int>{"owner"}, 9).value().message, HasSubstr("the server's to set"));

    me.despawn();
    watcher.draw_until([&] { return watcher.client.sample().entities.empty(); });
    EXPECT_THAT(me.set(place, {}).value().message, HasSubstr("despawned"));

    me = client.spawn(cursor);
    client = Client{server.url(), {.game = "free"}};
    EXPECT_THAT(me.set(place, {}).value().message, HasSubstr("despawned"));

    Runner stranger{server.url()};
    stranger.appear();
    EXPECT_THAT([&] { return stranger.client.spawn(cursor); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("only the game 'free'")));
}

TEST_F(NativeClient, SteersPressesOnceAndExchangesEvents) {
    Runner player{server.url()};
    player.appear();

    EXPECT_FALSE(player.client.press("jump"));
    EXPECT_TRUE(player.client.press("speed"));
    player.hold_speed(10);
    player.send_echo(7);
    player.draw_until([&] { return player.avatar.get(distance) > 5 && !player.echoes.empty(); });

    EXPECT_EQ(player.avatar.get(jumps), 1);
    EXPECT_THAT(player.echoes, ElementsAre(7));
}

TEST_F(NativeClient, DrawsAMoveThatTheServerHasNotHeardOf) {
    Runner player{server.url()};
    player.predict();
    player.appear();

    ASSERT_FALSE(player.client.set_network({.latency = 5s}));
    const TimePoint start = Client::now();
    player.hold_speed(10);
    player.draw_until([&] { return player.avatar.get(distance) > 0; });

    EXPECT_LT(Client::now() - start, 10s) << "the round trip";
}

TEST_F(NativeClient, CountsOnePushByTheServerAsOneCorrection) {
    Runner player{server.url(), {.game = "track", .network = {.latency = 75ms, .jitter = 30ms}}};
    player.predict();
    player.appear();

    EXPECT_FALSE(player.client.send(Record{shove}));
    player.draw_until([&] { return player.avatar.get(distance) == 1; });

    EXPECT_EQ(player.client.stats().corrections, 1U);
}

TEST_F(NativeClient, OutlivesAStepThatThrowsBecauseItCallsTheClient) {
    Runner player{server.url()};
    player.appear();

    player.client.set_prediction({.step = [&](auto&&...) { std::ignore = player.client.state(); }});
    EXPECT_THAT([&] { player.draw_until([] { return false; }); },
                ThrowsMessage<std::logic_error>(HasSubstr("must not call the client")));

    player.client.set_prediction({});
    player.hold_speed(10);
    player.draw_until([&] { return player.avatar.get(distance) > 1; });
    EXPECT_TRUE(player.has_unbroken_beats());
}

TEST_F(NativeClient, PredictsTheWorldWithTheServersGameAndPassesOnWhatThatThrows) {
    using testing::yard::Yard;
    struct Faulty : Yard {
        using Yard::Yard;
        void tick() override { throw std::runtime_error("out of order"); }
    };
    Client client{server.url(), {.game = "yard", .network = {.latency = 100ms}}};
    client.set_prediction(predict<Yard>());
    const auto draw_until = [&](const auto& condition) {
        for (const TimePoint limit = Client::now() + 30s; !condition(client.sample());) {
            ASSERT_LT(Client::now(), limit);
            client.dispatch({}, 5ms);
        }
    };
    draw_until([](const Scene& scene) { return scene.time.frame > 60; });

    ASSERT_FALSE(client.press("kick"));
    draw_until([](const Scene& scene) { return !scene.events.empty(); });
    EXPECT_EQ(client.sample().room.get(testing::yard::kicks), 0)
        << "the kick showed only with the server's word";

    client.set_prediction(predict<Faulty>());
    EXPECT_THAT([&] { draw_until([](const Scene&) { return false; }); },
                ThrowsMessage<std::runtime_error>(HasSubstr("out of order")));
}

TEST_F(NativeClient, ResumesAfterACutWithItsEntityAndEveryEventOnce) {
    std::optional<test::Relay> relay{server.port()};
    const std::uint16_t port = relay->port();
    Runner player{url_of(port)};
    player.appear();
    const EntityId entity = player.client.avatar();

    player.send_echo(1);
    relay.reset();
    player.draw_until([&] { return player.client.state() == ConnectionState::reconnecting; });
    player.send_echo(2);
    player.draw_until([end = Client::now() + 3s] { return Client::now() >= end; });
    relay.emplace(server.port(), port);
    player.draw_until([&] { return player.client.state() == ConnectionState::joined; });
    player.send_echo(3);
    player.draw_until([&] { return player.echoes.size() >= 3 && player.beats.size() > 180; });

    EXPECT_EQ(player.client.avatar(), entity);
    EXPECT_EQ(player.client.stats().resumes, 1);
    EXPECT_THAT(player.echoes, ElementsAre(1, 2, 3));
    EXPECT_TRUE(player.has_unbroken_beats());
}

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

TEST_F(NativeClient, WatchesAPageOfRoomsAndFindsAnUnlistedOneByItsCode) {
    const std::string url = server.url();
    RoomWatch watch{url, {.game = "track", .limit = 20}};
    Runner creator{url, {.game = "track", .unlisted = true}};
    creator.appear();
    Runner guest{url, {.game = "track", .room = creator.client.room()->name, .must_exist = true}};
    std::vector<RoomListing> page;
    const auto shows = [&](const std::vector<RoomListing>& rooms) {
        guest.draw_until([&] { return (page = watch.poll().value_or(page)) == rooms; });
    };
    {
        Runner player{url, {.game = "track", .room = "oval"}};
        shows({{"track", "oval", 1, 4}});
        EXPECT_TRUE(list_rooms(url, {.after = page.at(0)}).empty());
        EXPECT_TRUE(list_rooms(url, {.filter = {{"mode", "a & b"}}}).empty());
    }
    shows({});

    RoomWatch astray{url + "/wrong"};
    EXPECT_THAT([&] { guest.draw_until([&] { return astray.poll().has_value(); }); },
                ThrowsMessage<std::runtime_error>(HasSubstr("HTTP 404")));
}

TEST_F(NativeClient, FindsAMatchOrCancels) {
    std::stop_source impatience;
    const auto give_up = [&](const QueueProgress& progress) {
        EXPECT_EQ(progress.waiting, 1U);
        impatience.request_stop();
    };
    EXPECT_FALSE(
        find_match(server.url(), {.game = "track", .stop = impatience.get_token(), .on_progress = give_up}));

    const auto find = [&] { return find_match(server.url(), {.game = "track"}).value(); };
    auto other = std::async(std::launch::async, find);
    Runner first{server.url(), find()};
    Runner second{server.url(), other.get()};
    first.appear();
    second.appear();
    EXPECT_EQ(first.client.room()->name, second.client.room()->name);
    EXPECT_THAT([&] { return find_match(server.url(), {.game = "track", .party = {{"friends", 2}}}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("a party's size is at most 1")));
}

TEST_F(NativeClient, ListsRooms) {
    Runner player{server.url(), {.game = "track", .room = "oval"}};
    player.draw_until([&] { return !list_rooms(server.url()).empty(); });

    EXPECT_THAT(list_rooms(server.url(), {.game = "track"}),
                ElementsAre(RoomListing{"track", "oval", 1, 4, false}));
    EXPECT_TRUE(list_rooms(server.url(), {.game = "chess"}).empty());
    EXPECT_THAT([&] { return list_rooms(server.url() + "/wrong"); },
                ThrowsMessage<std::runtime_error>(HasSubstr("HTTP 404")));
    EXPECT_THROW(std::ignore = list_rooms(server.url(), {.game = "no spaces"}), std::invalid_argument);
}

TEST(NativeClientWithAToken, ListsRoomsAndJoins) {
    const std::string secret = "--secret " + std::string(32, 's');
    const TrackServer guarded{secret};
    const std::string token = mint_token(secret + " --sub alice");
    Runner player{guarded.url(), {.game = "track", .token = token}};
    player.appear();
    player.draw_until([&] { return !list_rooms(guarded.url(), {.token = token}).empty(); });

    EXPECT_GT(player.client.stats().bytes_received, player.client.stats().snapshots);
    EXPECT_THAT([&] { return list_rooms(guarded.url()); },
                ThrowsMessage<std::runtime_error>(HasSubstr("HTTP 401, Unauthorized: ")));
    EXPECT_THROW(std::ignore = list_rooms(guarded.url(), {.token = token + '\n'}), std::invalid_argument);
}

TEST(NativeClientWithAToken, AsksItsSourceForEachConnectionAndOutlivesAFailure) {
    const std::string secret = "--secret " + std::string(32, 's');
    const TrackServer guarded{secret};
    std::optional<test::Relay> relay{guarded.port()};
    const std::uint16_t port = relay->port();
    std::atomic<int> calls = 0;
    const auto source = [&, token = mint_token(secret + " --sub alice")] {
        if (++calls == 2) throw std::runtime_error("offline");
        return token;
    };
    Runner player{url_of(port), {.game = "track", .token_source = source}};
    player.appear();
    relay.emplace(guarded.port(), port);
    player.draw_until([&] { return player.client.stats().resumes == 1; });
    EXPECT_EQ(calls, 3);
}

TEST_F(NativeClient, IsRefusedAfterBackgroundWork) {
    const Client client{server.url(),
                        {.game = "track", .join_options = {{"name", "banned"}, {"lookup_ms", "100"}}}};

    EXPECT_FALSE(client.wait_until_joined());
    EXPECT_EQ(client.closure(), (Closure{CloseCode::refused, "you are banned"}));
}

TEST(LimitedNativeClient, ReportsAFloodAndDoesNotComeBack) {
    const TrackServer server{"--max-message-rate 5 --max-burst 1"};
    Runner player{server.url()};

    player.draw_until([&] { return player.client.state() == ConnectionState::closed; });

    EXPECT_EQ(player.client.closure(),
              (Closure{CloseCode::flooding, "the client sent more than 5 messages a second"}));
    EXPECT_EQ(player.client.stats().resumes, 0);
}

TEST(LimitedNativeClient, ReportsItsAddressLimit) {
    const TrackServer server{"--max-connections-per-address 1"};
    const Client first{server.url(), {.game = "track"}};
    ASSERT_TRUE(first.wait_until_joined());

    const Client second{server.url(), {.game = "track"}};

    EXPECT_FALSE(second.wait_until_joined());
    EXPECT_EQ(second.closure(),
              (Closure{CloseCode::address_limit, "127.0.0.1 may have at most 1 connections"}));
}

TEST_F(NativeClient, EndlessBackgroundWorkHoldsUpNeitherTheRoomNorAStop) {
    Runner stuck{server.url(), {.game = "track", .room = "oval", .join_options = {{"lookup_ms", "3600000"}}}};
    stuck.draw_until([&] { return !list_rooms(server.url()).empty(); });

    Runner player{server.url(), {.game = "track", .room = "oval"}};
    player.draw_until([&] { return player.beats.size() > 10; });

    EXPECT_FALSE(stuck.client.room().has_value());
    EXPECT_EQ(server.stop(), 0);
}

}  // namespace
}  // namespace tickwire::track
