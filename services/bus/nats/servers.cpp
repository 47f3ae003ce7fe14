#include "services/bus/nats/servers.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/url_view.hpp>

#include <stdexcept>

namespace tickwire::nats {
namespace {

[[noreturn]] void refuse(const std::string& reason) {
    throw std::runtime_error{"the NATS URL " + reason +
                             ": write nats://[user:password@]host[:port], and percent-encode any punctuation "
                             "in a password or token"};
}

Server parse_server(std::string text, bool is_first) {
    boost::algorithm::trim(text);
    if (text.find("://") == std::string::npos) {
        // The preceding comma may be part of a secret, whose first half would then be logged as a host.
        if (!is_first && text.find('@') != std::string::npos) refuse("has credentials without a scheme");
        text.insert(0, "nats://");
    }

    const auto url = boost::urls::parse_uri(text);
    if (!url) refuse("is malformed");
    if (url->scheme() != "nats" && url->scheme() != "tls") refuse("starts with neither nats:// nor tls://");
    if (url->encoded_host().empty()) refuse("has no host");
    if (url->has_port() && url->port_number() == 0) refuse("has a port that is not from 1 to 65535");
    if (url->encoded_path().size() > 1 || url->has_query() || url->has_fragment())
        refuse("goes on after the host and port");

    const int port = url->has_port() ? url->port_number() : 4222;
    Server server{.address = std::string{url->encoded_host()} + ":" + std::to_string(port),
                  .needs_tls = url->scheme() == "tls"};
    if (url->has_password()) {
        server.user = url->user();
        server.password = url->password();
    } else {
        server.token = url->user();
    }
    return server;
}

}  // namespace

std::vector<Server> parse_servers(std::string_view urls) {
    std::vector<Server> servers;
    for (;;) {
        const std::size_t comma = urls.find(',');
        servers.push_back(parse_server(std::string{urls.substr(0, comma)}, servers.empty()));
        if (comma == std::string_view::npos) return servers;
        urls.remove_prefix(comma + 1);
    }
}

}  // namespace tickwire::nats
