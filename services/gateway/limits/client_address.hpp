#pragma once

#include <boost/asio/ip/address.hpp>

#include <string_view>
#include <vector>

namespace tickwire {

using IpAddress = boost::asio::ip::address;

/// A client's address, as far as the server can tell.
struct ClientAddress {
    /// An IPv4-mapped IPv6 address is stored as IPv4.
    IpAddress ip;
    /// The client connected over loopback, and no trusted proxy forwarded the request.
    bool is_local = false;

    /// For the other end of a socket.
    [[nodiscard]] static ClientAddress of_peer(const IpAddress& peer);

    /// What the limits count by: an IPv4 address, or an IPv6 /64, since one household gets a whole /64.
    [[nodiscard]] IpAddress limit_key() const;
};

/// The proxies whose X-Forwarded-For header is trusted.
class TrustedProxies {
public:
    /// Takes comma-separated addresses and CIDR blocks. Throws std::invalid_argument, naming a bad entry.
    void add(std::string_view list);

    [[nodiscard]] bool contains(const IpAddress& address) const;

    /// Each proxy appends the address that it saw, and the client can forge everything before that. So the
    /// header is read from the right, up to the first address that is not a trusted proxy. If an entry is not
    /// an address, the proxy that wrote it counts as the client.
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
