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

struct Door {
    explicit Door(Admission::Options options) : admission(std::move(options)) {}

    /// Stays connected if it is let in.
    bool admits(const char* peer, std::string_view forwarded_for = "") {
        Ticket ticket = admission.admit_socket(make_address(peer), start).value();
        refusal = admission.admit_websocket(ticket, forwarded_for, start);
        if (!refusal) tickets.push_back(ticket);
        return !refusal;
    }

    Admission admission;
    std::vector<Ticket> tickets;
    std::optional<Closure> refusal;
};

TEST(TrustedProxies, AloneAreBelieved) {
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

TEST(TrustedProxies, StandInForAClientThatTheyCannotName) {
    for (const std::string entry : {"unknown", "", "[", "fe80::1%lo", "1.2.3", "1.2.3.4.5"})
        EXPECT_EQ(client_of("10.0.0.1", "203.0.113.5," + entry + ",10.0.0.2"), "10.0.0.2") << entry;
}

TEST(TrustedProxies, MustBeAddressesOrBlocks) {
    for (const char* bad : {"proxy.example", "10.0.0.0/33", "::/129", "10.0.0.0/", "10.0.0.0/8x", "::1,,::2"})
        EXPECT_THROW(trusting(bad), std::invalid_argument) << bad;
}

TEST(Admission, CountsIpv6ByItsSlash64AndMappedAddressesAsIpv4) {
    Door door{{.connections = {1}}};
    EXPECT_TRUE(door.admits("2001:db8:0:1::1"));
    EXPECT_FALSE(door.admits("2001:db8:0:1:ffff::2"));
    EXPECT_TRUE(door.admits("2001:db8::1"));
    EXPECT_TRUE(door.admits("::ffff:203.0.113.5"));
    EXPECT_TRUE(door.admits("::ffff:203.0.113.6"));
    EXPECT_FALSE(door.admits("203.0.113.5"));
    EXPECT_EQ(door.refusal,
              (Closure{CloseCode::address_limit, "203.0.113.5 may have at most 1 connections"}));

    door.tickets.clear();
    EXPECT_TRUE(door.admits("203.0.113.5"));
}

TEST(Admission, ExemptsLoopbackUnlessToldOtherwiseOrItIsForwarded) {
    Door door{{.connections = {1}, .proxies = trusting("127.0.0.1")}};
    for (const char* peer : {"127.0.0.1", "127.0.0.1", "::1", "::1"}) EXPECT_TRUE(door.admits(peer));
    for (const char* forwarded : {"203.0.113.5", "127.0.0.1"}) {
        EXPECT_TRUE(door.admits("127.0.0.1", forwarded));
        EXPECT_FALSE(door.admits("127.0.0.1", forwarded));
    }

    Door strict{{.connections = {.most = 1, .exempts_loopback = false}}};
    EXPECT_TRUE(strict.admits("::1"));
    EXPECT_FALSE(strict.admits("::1"));
}

TEST(Admission, KeepsOnlySoManySocketsToRefuseThem) {
    Admission admission{{.connections = {2}}};
    std::vector<Ticket> silent;
    for (int i = 0; i < 1000; ++i) {
        if (auto ticket = admission.admit_socket(make_address("203.0.113.5"), start))
            silent.push_back(*ticket);
    }
    EXPECT_EQ(silent.size(), 2 + Admission::max_surplus_sockets);
}

TEST(Admission, LetsAnAddressOpenRoomsAgainAsTheMinutePasses) {
    Admission admission{{.new_rooms = {7}}};
    for (int i = 0; i < 7; ++i) EXPECT_FALSE(admission.admit_room(nth_address(1), start));
    EXPECT_EQ(admission.admit_room(nth_address(1), start + 8s),
              (Closure{CloseCode::address_limit, "10.0.0.1 may open at most 7 rooms a minute"}));
    EXPECT_FALSE(admission.admit_room(nth_address(2), start + 8s));
    EXPECT_FALSE(admission.admit_room(nth_address(1), start + 9s));
    EXPECT_TRUE(admission.admit_room(nth_address(1), start + 9s));
}

TEST(Admission, RemembersABoundedNumberOfAddressesAndAllThatAreConnected) {
    Door door{{.connections = {1}}};
    ASSERT_TRUE(door.admits("203.0.113.5"));
    for (std::size_t i = 0; i < 3 * Admission::max_remembered; ++i)
        ASSERT_FALSE(door.admission.admit_room(nth_address(i), start));

    EXPECT_LE(door.admission.address_count(), 2 * Admission::max_remembered);
    EXPECT_FALSE(door.admits("203.0.113.5"));
}

}  // namespace
}  // namespace tickwire
