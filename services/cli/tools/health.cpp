#include "services/cli/tools/health.hpp"

#include "services/gateway/tcp/socket.hpp"
#include "services/runtime/process.hpp"
#include "services/runtime/text.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

namespace tickwire {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;

using Answer = http::response<http::string_body>;

constexpr std::chrono::seconds timeout{2};
/// Whatever else listens on the port may answer with a whole page.
constexpr std::size_t max_quoted_bytes = 500;

std::string reachable(const std::string& host) {
    if (host == "0.0.0.0") return "127.0.0.1";
    return host == "::" ? "::1" : host;
}

/// Throws boost::system::system_error.
Answer get(const std::string& host, std::uint16_t port, const std::string& path) {
    const std::string request = "GET " + path + " HTTP/1.0\r\n\r\n";
    EventLoop loop;
    Socket socket{loop.executor()};
    boost::beast::flat_buffer input;
    Answer answer;
    std::optional<ErrorCode> outcome;

    asio::ip::basic_resolver<asio::ip::tcp, Executor> resolver{loop.executor()};
    asio::async_connect(
        socket, resolver.resolve(host, std::to_string(port)), [&](ErrorCode error, const Endpoint&) {
            // So short a request never has to wait for the kernel.
            if (!error) asio::write(socket, asio::buffer(request), error);
            if (error) {
                outcome = error;
                return;
            }
            http::async_read(socket, input, answer, [&](ErrorCode result, std::size_t) { outcome = result; });
        });
    loop.run_until([&] { return outcome.has_value(); }, timeout);
    if (const ErrorCode error = outcome.value_or(asio::error::timed_out))
        throw boost::system::system_error{error};
    return answer;
}

}  // namespace

void check_health(const HealthOptions& options) {
    const std::string host = reachable(options.host);
    const std::string path = options.ready ? "/readyz" : "/healthz";
    const std::string subject = path + " on " + host + " port " + std::to_string(options.port);
    Answer answer;
    try {
        answer = get(host, options.port, path);
    } catch (const boost::system::system_error& error) {
        throw std::runtime_error("no answer from " + subject + ": " + error.code().message());
    }
    const std::string quote = valid_utf8_prefix(answer.body(), max_quoted_bytes);
    if (answer.result() != http::status::ok) {
        throw std::runtime_error(subject + " answered " + std::to_string(answer.result_int()) + ": " + quote);
    }
    process::print(printable(quote) + '\n');
}

}  // namespace tickwire
