#include "services/gateway/limits/connection_limiter.hpp"

#include <gtest/gtest.h>

namespace tickwire {
namespace {

using namespace std::chrono_literals;
using boost::asio::ip::make_address;

constexpr TimePoint start{1h};

TrustedProxies trusting(std::string_view list) {
    TrustedProxies proxies;
    proxies.add(list);
    return proxies;
}

std::string client_of(const char* peer, std::string_view header) {
    return trusting("10.0.0.0/8, fd00::/8,192.0.2.1")
        .client_behind(make_address(peer), header)
        .ip.to_string();
}

ClientAddress nth_address(std::size_t index) {
    return {boost::asio::ip::address_v4{static_cast<std::uint32_t>(0x0a000000 + index)}};
}

struct Clients {
    explicit Clients(ConnectionLimiter::Options options) : limiter(std::move(options)) {}

    /// Stays connected if it is let in.
    bool admits(const char* peer, std::string_view forwarded_for = "") {
        ConnectionPermit permit = limiter.admit_socket(make_address(peer), start).value();
        refusal = limiter.admit_websocket(permit, forwarded_for, start);
        if (!refusal) permits.push_back(permit);
        return !refusal;
    }

    ConnectionLimiter limiter;
    std::vector<ConnectionPermit> permits;
    std::optional<Closure> refusal;
};

TEST(TrustedProxies, AreTrustedOnBothLoopbackAddresses) {
    EXPECT_TRUE(trusting("127.0.0.1").contains(make_address("::1")));
    EXPECT_TRUE(trusting("::1").contains(make_address("127.0.0.1")));
    EXPECT_FALSE(trusting("::1").contains(make_address("127.0.0.2")));
    EXPECT_FALSE(trusting("10.0.0.0/8").contains(make_address("::1")));
}

TEST(ConnectionLimiter, CountsBothLoopbackAddressesAsOne) {
    Clients clients{{.connections = {1, false}}};

    EXPECT_TRUE(clients.admits("127.0.0.1"));
    EXPECT_FALSE(clients.admits("::1"));
}

TEST(ConnectionLimiter, LeavesPlayersRoomAmongIdleSockets) {
    ConnectionLimiter limiter{{.max_websockets = 10, .connections = {4}}};
    std::vector<ConnectionPermit> school;
    for (const bool may_idle : {true, true, false}) {
        school.push_back(limiter.admit_socket(make_address("192.0.2.1"), start).value());
        EXPECT_EQ(limiter.admit_idle(school.back()) != nullptr, may_idle);
    }

    std::vector<UsageCounter::Handle> idle;
    while (idle.size() < limiter.max_sockets() && (idle.empty() || idle.back()))
        idle.push_back(limiter.admit_idle({}));
    EXPECT_EQ(idle.back(), nullptr);
    EXPECT_GT(idle.size(), 10U);
}

TEST(TrustedProxies, AreTheOnlyPeersWhoseHeaderCounts) {
    EXPECT_EQ(client_of("192.0.2.1", "198.51.100.9, 2001:db8::7"), "2001:db8::7");
    EXPECT_EQ(client_of("192.0.2.2", "198.51.100.9, 2001:db8::7"), "192.0.2.2");
    EXPECT_EQ(client_of("::ffff:10.1.2.3", "::ffff:198.51.100.9"), "198.51.100.9");
    EXPECT_EQ(client_of("11.0.0.0", "198.51.100.9"), "11.0.0.0");
}

TEST(TrustedProxies, AreSkippedFromTheRight) {
    EXPECT_EQ(client_of("10.0.0.1", "10.9.9.9,203.0.113.5 ,\tfd12::1, 10.0.0.2"), "203.0.113.5");
    EXPECT_EQ(client_of("10.0.0.1", "10.0.0.3, 10.0.0.2"), "10.0.0.3");
    EXPECT_EQ(client_of("10.0.0.1", ""), "10.0.0.1");
}

TEST(TrustedProxies, MayWritePorts) {
    EXPECT_EQ(client_of("10.0.0.1", "203.0.113.5:4711"), "203.0.113.5");
    EXPECT_EQ(client_of("10.0.0.1", "[2001:db8::7]:4711"), "2001:db8::7");
}

TEST(TrustedProxies, CountAsTheClientWhenTheirEntryIsNoAddress) {
    for (const std::string entry : {"unknown", "", "[", "fe80::1%lo", "1.2.3", "1.2.3.4.5"})
        EXPECT_EQ(client_of("10.0.0.1", "203.0.113.5," + entry + ",10.0.0.2"), "10.0.0.2") << entry;
}

TEST(TrustedProxies, MustBeAddressesOrBlocks) {
    for (const char* bad : {"proxy.example", "10.0.0.0/33", "::/129", "10.0.0.0/", "10.0.0.0/8x", "::1,,::2"})
        EXPECT_THROW(trusting(bad), std::invalid_argument) << bad;
}

TEST(ConnectionLimiter, CountsIpv6ByItsSlash64AndMappedAddressesAsIpv4) {
    Clients clients{{.connections = {1}}};
    EXPECT_TRUE(clients.admits("2001:db8:0:1::1"));
    EXPECT_FALSE(clients.admits("2001:db8:0:1:ffff::2"));
    EXPECT_TRUE(clients.admits("2001:db8::1"));
    EXPECT_TRUE(clients.admits("::ffff:203.0.113.5"));
    EXPECT_TRUE(clients.admits("::ffff:203.0.113.6"));
    EXPECT_FALSE(clients.admits("203.0.113.5"));
    EXPECT_EQ(clients.refusal,
              (Closure{CloseCode::address_limit, "203.0.113.5 may have at most 1 connections"}));

    clients.permits.clear();
    EXPECT_TRUE(clients.admits("203.0.113.5"));
}

TEST(ConnectionLimiter, ExemptsLoopbackUnlessToldOtherwiseOrItIsForwarded) {
    Clients clients{{.connections = {1}, .proxies = trusting("127.0.0.1")}};
    for (const char* peer : {"127.0.0.1", "127.0.0.1", "::1", "::1"}) EXPECT_TRUE(clients.admits(peer));
    for (const char* forwarded : {"203.0.113.5", "127.0.0.1"}) {
        EXPECT_TRUE(clients.admits("127.0.0.1", forwarded));
        EXPECT_FALSE(clients.admits("127.0.0.1", forwarded));
    }

    Clients strict{{.connections = {.max = 1, .exempts_loopback = false}}};
    EXPECT_TRUE(strict.admits("::1"));
    EXPECT_FALSE(strict.admits("::1"));
}

TEST(ConnectionLimiter, KeepsOnlySoManySocketsToRefuseThem) {
    ConnectionLimiter limiter{{.connections = {2}}};
    std::vector<ConnectionPermit> silent;
    for (int i = 0; i < 1000; ++i) {
        if (auto permit = limiter.admit_socket(make_address("203.0.113.5"), start)) silent.push_back(*permit);
    }
    EXPECT_EQ(silent.size(), 2 + ConnectionLimiter::max_excess_sockets);
}

TEST(ConnectionLimiter, LetsAnAddressOpenRoomsAgainAsTheMinutePasses) {
    ConnectionLimiter limiter{{.new_rooms = {7}}};
    for (int i = 0; i < 7; ++i) EXPECT_FALSE(limiter.admit_room(nth_address(1), start));
    EXPECT_EQ(limiter.admit_room(nth_address(1), start + 8s),
              (Closure{CloseCode::address_limit, "10.0.0.1 may open at most 7 rooms a minute"}));
    EXPECT_TRUE(limiter.admit_room(nth_address(1), start + 8s, /*exists=*/true));
    EXPECT_FALSE(limiter.admit_room(nth_address(2), start + 8s));
    EXPECT_FALSE(limiter.admit_room(nth_address(1), start + 9s, /*exists=*/true));
    EXPECT_FALSE(limiter.admit_room(nth_address(1), start + 9s));
    EXPECT_TRUE(limiter.admit_room(nth_address(1), start + 9s));
}

TEST(ConnectionLimiter, RemembersABoundedNumberOfAddressesAndAllThatAreConnected) {
    Clients clients{{.connections = {1}}};
    ASSERT_TRUE(clients.admits("203.0.113.5"));
    for (std::size_t i = 0; i < 3 * ConnectionLimiter::max_tracked_addresses; ++i)
        ASSERT_FALSE(clients.limiter.admit_room(nth_address(i), start));

    EXPECT_LE(clients.limiter.address_count(), 2 * ConnectionLimiter::max_tracked_addresses);
    EXPECT_FALSE(clients.admits("203.0.113.5"));
}

}  // namespace
}  // namespace tickwire
