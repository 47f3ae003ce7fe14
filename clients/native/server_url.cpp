#include "clients/native/server_url.hpp"

#include <boost/url/parse.hpp>

#include <stdexcept>

namespace tickwire {
namespace {

using boost::urls::scheme;

/// Leaves the URL itself out, since it may hold secrets.
[[noreturn]] void refuse(const std::string& cause) {
    throw std::invalid_argument("the server's URL " + cause + "; it should look like ws://127.0.0.1:8080");
}

std::string prefix_of(const boost::urls::url_view& url) {
    std::string prefix{url.encoded_path()};
    while (prefix.ends_with('/')) prefix.pop_back();
    return prefix;
}

}  // namespace

ServerUrl ServerUrl::from_base(std::string_view base) {
    if (base.find("://") == std::string_view::npos) refuse("has no scheme");
    const auto url = boost::urls::parse_uri(base);
    if (!url) refuse("is malformed");

    const bool secure = url->scheme_id() == scheme::wss || url->scheme_id() == scheme::https;
    if (!secure && url->scheme_id() != scheme::ws && url->scheme_id() != scheme::http) {
        refuse("must begin with ws://, wss://, http:// or https://");
    }
    if (url->encoded_host().empty()) refuse("has no host");
    if (url->has_userinfo()) refuse("cannot hold a user name or password");
    // Boost.URL gives 0 for a port that is out of range.
    if (url->has_port() && url->port_number() == 0) refuse("needs a port from 1 to 65535");

    const std::string default_port = secure ? "443" : "80";
    return {
        .secure = secure,
        .host = url->host_address(),
        .port = url->has_port() ? std::string{url->port()} : default_port,
        .authority = std::string{url->encoded_authority()},
        .prefix = prefix_of(*url),
        .query = std::string{url->encoded_query()},
    };
}

std::string ServerUrl::target_of(std::string_view route, std::string_view parameter) const {
    std::string target = prefix + std::string{route};
    if (!query.empty()) target.append("?").append(query);
    if (!parameter.empty()) target.append(query.empty() ? "?" : "&").append(parameter);
    return target;
}

}  // namespace tickwire
