#include "services/gateway/server/gateway_server.hpp"

#include "services/bus/local_bus.hpp"
#include "services/gateway/server/load_balancer.hpp"
#include "tests/integration/native/raw_client.hpp"
#include "tests/support/websocket_frames.hpp"
#include "tests/unit/files/web_folder.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

namespace tickwire::test {
namespace {

using namespace std::literals;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

constexpr auto ping = "\x89\0"sv;

/// A gateway with no simulation behind it.
struct Site {
    explicit Site(const ConnectionLimits& limits = {}, ConnectionLimiter::Options capacity = {},
                  StaticFiles::Folders web = {})
        : limiter(std::move(capacity)),
          server(loop.executor(), bus, reporter, limiter,
                 {.web = std::move(web), .limits = limits, .gateway = {.join_timeout = 1h}}) {
        reporter.watch(server);
    }

    RawClient connect() { return {loop, balancer.endpoint()}; }

    RawClient open_websocket() {
        RawClient client = connect();
        client.write(
            "GET /ws HTTP/1.1\r\nHost: test\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n");
        EXPECT_THAT(client.read_through("\r\n\r\n"), StartsWith("HTTP/1.1 101"));
        return client;
    }

    std::string exchange(std::string_view request) {
        RawClient client = connect();
        client.write(request);
        return client.read_to_end();
    }

    void idle_for(Duration time) { loop.executor().context().run_for(time); }

    bool empties() {
        return loop.run_until([this] { return server.websocket_count() == 0; }, patience);
    }

    EventLoop loop;
    LocalBus bus;
    Monitor monitor;
    Reporter reporter{loop.executor(), monitor};
    ConnectionLimiter limiter;
    GatewayServer server;
    LoadBalancer balancer{
        loop.executor(), {.host = "127.0.0.1", .max_sockets = limiter.max_sockets()}, {&server}};
};

TEST(GatewayServer, AnswersPingsAndEchoesAClose) {
    Site site;
    RawClient client = site.open_websocket();

    client.write(client_frame('\x89', "hi") + client_frame('\x88', "\x03\xe9"));

    EXPECT_EQ(client.read_to_end(), "\x8a\x02hi" + close_frame(1001, ""));
    client.close();
    EXPECT_TRUE(site.empties());
}

TEST(GatewayServer, NamesTheRuleThatAFrameBreaks) {
    Site site;
    RawClient client = site.open_websocket();

    client.write("\x82\x02hi");

    EXPECT_EQ(client.read_to_end(), close_frame(1002, "The WebSocket frame was unmasked"));
}

TEST(GatewayServer, CountsIdleTimeFromTheLastPong) {
    Site site{{.ping_interval = 100ms, .idle_timeout = 2s}};
    RawClient client = site.open_websocket();
    ASSERT_EQ(client.read(ping.size()), ping);

    const TimePoint answered = monotonic_now();
    client.write(client_frame('\x8a', ""));

    EXPECT_THAT(client.read_through("pings"), HasSubstr("did not answer"));
    EXPECT_GE(monotonic_now() - answered, 2s);
}

TEST(GatewayServer, DropsAClientThatAnswersNeitherPingsNorTheClose) {
    Site site{{.ping_interval = 10ms, .idle_timeout = 30ms, .close_timeout = 10ms}};
    RawClient client = site.open_websocket();

    EXPECT_THAT(client.read_to_end(), EndsWith(close_frame(4100, "the client did not answer pings")));
    EXPECT_TRUE(site.empties());
}

TEST(GatewayServer, DropsARequestThatNeverEnds) {
    Site site{{.request_timeout = 10ms}};

    EXPECT_EQ(site.exchange("GET /ws HTTP/1.1\r\nHost:"), "");
}

TEST(GatewayServer, RefusesWebSocketsOnlyWhileItIsFull) {
    Site site{{}, {.max_websockets = 1}};
    RawClient first = site.open_websocket();
    RawClient second = site.open_websocket();

    const std::string refusal = close_frame(4102, "the server has too many connections");
    EXPECT_EQ(second.read(refusal.size()), refusal);
    EXPECT_THAT(site.exchange("GET /healthz HTTP/1.0\r\n\r\n"), HasSubstr("200 OK"));

    first.close();
    second.close();
    ASSERT_TRUE(site.empties());
    RawClient third = site.open_websocket();
    third.write(client_frame('\x89', "hi"));
    EXPECT_EQ(third.read(4), "\x8a\x02hi");
}

TEST(Listener, AcceptsManySocketsInOneTurnOfTheLoop) {
    EventLoop loop;
    std::vector<UsageCounter::Handle> accepted;
    const Listener listener{
        loop.executor(),
        {.host = "127.0.0.1", .max_sockets = 20},
        [&](Socket /*socket*/, UsageCounter::Handle usage) { accepted.push_back(std::move(usage)); }};
    std::vector<RawClient> clients;
    while (clients.size() < 30) clients.emplace_back(loop, listener.endpoint());

    ASSERT_TRUE(loop.run_until([&] { return !accepted.empty(); }, patience));

    EXPECT_EQ(accepted.size(), 20U);
}

TEST(GatewayServer, SaysWhyItIsNotReady) {
    Site site;
    constexpr auto probe = "GET /readyz HTTP/1.0\r\n\r\n";
    EXPECT_THAT(site.exchange(probe), StartsWith("HTTP/1.1 503"));
    EXPECT_THAT(site.exchange(probe),
                EndsWith(R"({"ready":false,"reasons":["no simulation has been heard from"]})"));
}

TEST(GatewayServer, RejectsNewWebSocketsOnceItDrains) {
    Site site;

    site.server.drain(CloseCode::restarting);

    const std::string shutdown_closure = close_frame(1012, "the server is stopping");
    EXPECT_EQ(site.open_websocket().read(shutdown_closure.size()), shutdown_closure);
    EXPECT_THAT(site.exchange("GET /metrics HTTP/1.0\r\n\r\n"),
                HasSubstr(R"(closures_total{code="1012",reason="restarting"} 1)"));
}

TEST(GatewayServer, ExplainsBadRequests) {
    Site site;

    EXPECT_THAT(site.exchange("\x16\x03\x01 not HTTP\r\n\r\n"), EndsWith("Bad request: bad method\n"));
    EXPECT_THAT(site.exchange("GET / HTTP/1.1\r\nCookie: " + std::string(40'000, 'x') + "\r\n\r\n"),
                EndsWith("Bad request: header limit exceeded\n"));
    EXPECT_THAT(site.exchange("POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi"), StartsWith("HTTP/1.1 405"));
    EXPECT_THAT(
        site.exchange("GET /ws HTTP/1.1\r\nHost: test\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\n"),
        HasSubstr("Sec-WebSocket-Key field is missing"));
}

TEST(GatewayServer, AnswersHeadWithoutABodyAndKeepsTheConnection) {
    Site site;

    const std::string answers =
        site.exchange("HEAD /healthz HTTP/1.1\r\n\r\nGET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n");

    EXPECT_THAT(answers, HasSubstr("Content-Length: 16\r\n\r\nHTTP/1.1 200 OK"));
    EXPECT_THAT(answers, EndsWith(R"({"healthy":true})"));
}

TEST(GatewayServer, SendsFilesOfAnySizeOnOneConnection) {
    const auto web =
        std::filesystem::path{testing::TempDir()} / ("tickwire-files-" + std::to_string(getpid()));
    std::filesystem::create_directory(web);
    std::string large;
    for (int line = 0; large.size() < 1'000'000; ++line) large += std::to_string(line) + '\n';
    std::ofstream{web / "large.txt"} << large;
    std::ofstream{web / "empty.txt"} << "";
    const std::string large_length = "Content-Length: " + std::to_string(large.size()) + "\r\n";
    Site site{{}, {}, {.own = web}};
    RawClient client = site.connect();

    client.write(
        "GET /large.txt HTTP/1.1\r\n\r\nHEAD /large.txt HTTP/1.1\r\n\r\n"
        "GET /empty.txt HTTP/1.1\r\nConnection: close\r\n\r\n");

    EXPECT_THAT(client.read_through("\r\n\r\n"), HasSubstr(large_length));
    EXPECT_TRUE(client.read(large.size()) == large);
    EXPECT_THAT(client.read_through("\r\n\r\n"), AllOf(StartsWith("HTTP/1.1 200"), HasSubstr(large_length)));
    EXPECT_THAT(client.read_to_end(),
                AllOf(StartsWith("HTTP/1.1 200"), EndsWith("Content-Length: 0\r\n\r\n")));
    std::filesystem::remove_all(web);
}

TEST(GatewayServer, SendsADownloadForAsLongAsItProgresses) {
    WebFolder web;
    std::filesystem::resize_file(web.add("film.mp4"), 1'000'000'000);
    Site site{{.response_timeout = 1s}, {}, {.own = web.path}};
    RawClient client = site.connect();
    client.write("GET /film.mp4 HTTP/1.1\r\n\r\n");

    constexpr std::size_t step = 1'000'000;
    for (int steps = 0; steps < 50; ++steps) {
        ASSERT_EQ(client.read(step).size(), step);
        site.idle_for(40ms);
    }
}

TEST(GatewayServer, DropsADownloadThatHasStopped) {
    WebFolder web;
    std::filesystem::resize_file(web.add("film.mp4"), 1'000'000'000);
    Site site{{.response_timeout = 100ms}, {.connections = {1, false}}, {.own = web.path}};
    RawClient client = site.connect();
    client.write("GET /film.mp4 HTTP/1.1\r\n\r\n");
    ASSERT_THAT(client.read_through("\r\n\r\n"), StartsWith("HTTP/1.1 200"));

    const auto is_gone = [&] {
        const IpAddress address = site.balancer.endpoint().address();
        return !site.limiter.admit_socket(address, monotonic_now()).value().is_over_limit;
    };
    EXPECT_TRUE(site.loop.run_until(is_gone, patience));
}

TEST(GatewayServer, KeepsAnIdleConnectionLongerThanALoadBalancerDoes) {
    EXPECT_GT(ConnectionLimits{}.keep_alive_timeout, 60s);
    Site site{{.request_timeout = 200ms, .keep_alive_timeout = 1h}};
    RawClient client = site.connect();

    for (int requests = 0; requests < 2; ++requests) {
        client.write("GET /healthz HTTP/1.1\r\n\r\n");
        EXPECT_THAT(client.read_through("}"), StartsWith("HTTP/1.1 200"));
        site.idle_for(300ms);
    }

    client.write("GET /a-request-that-never-ends");
    EXPECT_EQ(client.read_to_end(), "");
}

TEST(GatewayServer, ClosesAnIdleConnectionInTheEndAndSoonerIfItsAddressIsCrowded) {
    Site calm{{.request_timeout = 1h, .keep_alive_timeout = 10ms}};
    Site crowded{{.request_timeout = 200ms, .keep_alive_timeout = 1h}, {.connections = {1, false}}};

    for (Site* site : {&calm, &crowded})
        EXPECT_THAT(site->exchange("GET /healthz HTTP/1.1\r\n\r\n"), StartsWith("HTTP/1.1 200"));
}

}  // namespace
}  // namespace tickwire::test
