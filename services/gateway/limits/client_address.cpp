#include "services/gateway/limits/client_address.hpp"

#include <boost/asio/ip/network_v6.hpp>

#include <algorithm>
#include <charconv>
#include <optional>
#include <stdexcept>
#include <utility>

namespace tickwire {
namespace {

namespace ip = boost::asio::ip;

constexpr unsigned short v4_bits = 32;
constexpr unsigned short v6_bits = 128;
constexpr unsigned short v6_prefix_bits = 64;
constexpr auto npos = std::string_view::npos;

ip::address_v6 as_v6(const IpAddress& address) {
    return address.is_v6() ? address.to_v6() : ip::make_address_v6(ip::v4_mapped, address.to_v4());
}

IpAddress unmapped(const IpAddress& address) {
    if (!address.is_v6() || !address.to_v6().is_v4_mapped()) return address;
    return ip::make_address_v4(ip::v4_mapped, address.to_v6());
}

/// A client that is given "localhost" may come from either loopback address, so the two count as one.
IpAddress unified(const IpAddress& address) {
    return address == ip::address_v6::loopback() ? ip::address_v4::loopback() : address;
}

ip::address_v6 first_of_block(const IpAddress& address, unsigned short prefix_bits) {
    return ip::network_v6{ip::address_v6{as_v6(address).to_bytes()}, prefix_bits}.network();
}

/// Removes the last item of a list with commas, and returns it without the blanks around it.
std::string_view take_last(std::string_view& list) {
    const std::size_t comma = list.rfind(',');
    std::string_view item = comma == npos ? list : list.substr(comma + 1);
    list = list.substr(0, comma == npos ? 0 : comma);
    item.remove_prefix(std::min(item.find_first_not_of(" \t"), item.size()));
    return item.substr(0, item.find_last_not_of(" \t") + 1);
}

std::optional<IpAddress> parse_address(std::string_view text) {
    // Asio would ask the system about a zone, such as %eth0.
    if (text.find('%') != npos) return std::nullopt;
    boost::system::error_code error;
    const IpAddress address = ip::make_address(text, error);
    return error ? std::nullopt : std::optional{address};
}

/// Some proxies write 192.0.2.1:4711 or [2001:db8::1]:4711.
std::string_view without_port(std::string_view entry) {
    if (entry.starts_with('[')) return entry.substr(1, entry.find(']') - 1);
    return std::ranges::count(entry, ':') == 1 ? entry.substr(0, entry.find(':')) : entry;
}

std::optional<unsigned short> parse_bits(std::string_view text) {
    unsigned short bits = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), bits);
    return error == std::errc{} && end == text.end() ? std::optional{bits} : std::nullopt;
}

}  // namespace

ClientAddress ClientAddress::of_peer(const IpAddress& peer) {
    return {.ip = unmapped(peer), .is_local = unmapped(peer).is_loopback()};
}

IpAddress ClientAddress::limit_key() const {
    const IpAddress address = unified(ip);
    return address.is_v4() ? address : first_of_block(address, v6_prefix_bits);
}

void TrustedProxies::add(std::string_view list) {
    while (!list.empty()) {
        const std::string_view item = take_last(list);
        const std::size_t slash = item.find('/');
        const auto address = parse_address(item.substr(0, slash));
        const unsigned short width = address && address->is_v4() ? v4_bits : v6_bits;
        const auto bits = slash == npos ? width : parse_bits(item.substr(slash + 1));
        if (!address || !bits || *bits > width) {
            throw std::invalid_argument("'" + std::string{item} +
                                        "' is neither an IP address nor a block such as 10.0.0.0/8");
        }
        const auto prefix_bits = static_cast<unsigned short>(v6_bits - width + *bits);
        blocks_.push_back({first_of_block(*address, prefix_bits), prefix_bits});
    }
}

bool TrustedProxies::contains(const IpAddress& address) const {
    const bool is_localhost = unified(unmapped(address)) == ip::address_v4::loopback();
    return std::ranges::any_of(blocks_, [&](const Block& block) {
        const auto has = [&](const IpAddress& one) {
            return first_of_block(one, block.prefix_bits) == block.first;
        };
        return is_localhost ? has(ip::address_v4::loopback()) || has(ip::address_v6::loopback())
                            : has(address);
    });
}

ClientAddress TrustedProxies::client_behind(const IpAddress& peer, std::string_view forwarded_for) const {
    ClientAddress client = ClientAddress::of_peer(peer);
    while (!forwarded_for.empty() && contains(client.ip)) {
        client.is_local = false;
        const auto previous = parse_address(without_port(take_last(forwarded_for)));
        if (!previous) break;
        client.ip = unmapped(*previous);
    }
    return client;
}

}  // namespace tickwire
