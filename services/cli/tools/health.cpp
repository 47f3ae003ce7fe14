#include "services/cli/tools/health.hpp"

#include "clients/native/http_get.hpp"
#include "services/runtime/process.hpp"
#include "services/runtime/text.hpp"

#include <stdexcept>
#include <system_error>

namespace tickwire {
namespace {

constexpr std::chrono::seconds probe_timeout{2};
/// Another program on the port may answer with a whole page.
constexpr std::size_t max_quoted_bytes = 500;

std::string reachable(const std::string& host) {
    if (host == "0.0.0.0") return "127.0.0.1";
    return host == "::" ? "::1" : host;
}

/// Throws std::runtime_error if there is no answer.
HttpAnswer probe(const std::string& host, std::uint16_t port, const std::string& path) {
    const bool is_v6 = host.find(':') != std::string::npos;
    const ServerUrl server{.host = host,
                           .port = std::to_string(port),
                           .authority = (is_v6 ? '[' + host + ']' : host) + ':' + std::to_string(port)};
    if (auto answer = http_get(server, path, /*token=*/"", probe_timeout)) return *std::move(answer);
    throw std::runtime_error(std::make_error_code(std::errc::timed_out).message());
}

}  // namespace

void check_health(const HealthOptions& options) {
    const std::string host = reachable(options.host);
    const std::string path = options.ready ? "/readyz" : "/healthz";
    const std::string subject = path + " on " + host + " port " + std::to_string(options.port);
    HttpAnswer answer;
    try {
        answer = probe(host, options.port, path);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("no answer from " + subject + ": " + error.what());
    }
    const std::string quote = valid_utf8_prefix(answer.body, max_quoted_bytes);
    if (answer.status != HttpAnswer::ok) {
        throw std::runtime_error(subject + " answered " + std::to_string(answer.status) + ": " + quote);
    }
    process::print(printable(quote) + '\n');
}

}  // namespace tickwire
