#pragma once

#include <boost/asio/ip/address.hpp>

#include <string_view>
#include <vector>

namespace tickwire {

using IpAddress = boost::asio::ip::address;

/// Where a client is, as far as the server can tell.
struct ClientAddress {
    /// Never an IPv4 address in IPv6's clothing.
    IpAddress ip;
    /// It reached the server over loopback, and no proxy spoke for it.
    bool is_local = false;

    /// For the other end of a socket.
    [[nodiscard]] static ClientAddress of_peer(const IpAddress& peer);

    /// What the limits count by: an IPv4 address, or an IPv6 /64, of which one household has the whole.
    [[nodiscard]] IpAddress limit_key() const;
};

/// The proxies whose X-Forwarded-For is believed.
class TrustedProxies {
public:
    /// Takes addresses and CIDR blocks, with commas between. Throws std::invalid_argument, naming a bad one.
    void add(std::string_view list);

    [[nodiscard]] bool contains(const IpAddress& address) const;

    /// Each proxy appends the address that it saw, and the rest of the header is the client's to forge. So it
    /// is read from the right, up to the first address that is no proxy's. An entry that is no address leaves
    /// the proxy that wrote it as the client.
    [[nodiscard]] ClientAddress client_behind(const IpAddress& peer, std::string_view forwarded_for) const;

private:
    /// IPv4 is mapped into IPv6.
    struct Block {
        boost::asio::ip::address_v6 first;
        unsigned short prefix_bits = 0;
    };

    std::vector<Block> blocks_;
};

}  // namespace tickwire
