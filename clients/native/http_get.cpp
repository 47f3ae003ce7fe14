#include "clients/native/http_get.hpp"

#include "clients/native/byte_stream.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include <array>

namespace tickwire {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;

/// A list of ten thousand rooms with the longest names takes about 2 MiB.
constexpr std::uint64_t max_answer_bytes = std::uint64_t{16} * 1024 * 1024;

/// Its handlers throw on failure, which ends the io_context's run.
class Download {
public:
    Download(const ServerUrl& url, const std::string& target, const std::string& token)
        : request_("GET " + target + " HTTP/1.1\r\nHost: " + url.authority + "\r\nConnection: close\r\n" +
                   (token.empty() ? "" : "Authorization: Bearer " + token + "\r\n") + "\r\n"),
          stream_(io_, url) {
        parser_.body_limit(max_answer_bytes);
        parser_.eager(true);
    }

    std::optional<HttpAnswer> run(Duration timeout) {
        stream_.connect([this](const std::optional<Error>& error) {
            if (error) throw std::runtime_error(error->message);
            stream_.write_all(request_, [this](error_code result, std::size_t) { read_more(result); });
        });
        io_.run_for(timeout);
        if (!parser_.is_done()) return std::nullopt;
        return HttpAnswer{parser_.get().result_int(), std::move(parser_.get().body())};
    }

private:
    void read_more(error_code error) {
        if (error) throw std::runtime_error(error.message());
        if (parser_.is_done()) return;
        stream_.read_some(asio::buffer(chunk_),
                          [this](error_code result, std::size_t size) { read_more(parse(result, size)); });
    }

    error_code parse(error_code error, std::size_t size) {
        if (error == asio::error::eof && parser_.got_some()) parser_.put_eof(error);
        unparsed_.append(chunk_.data(), size);
        while (!error && !unparsed_.empty() && !parser_.is_done()) {
            unparsed_.erase(0, parser_.put(asio::buffer(unparsed_), error));
        }
        return error == http::error::need_more ? error_code{} : error;
    }

    std::string request_;
    asio::io_context io_{1};
    ByteStream stream_;
    std::array<char, 16'384> chunk_{};
    std::string unparsed_;
    http::response_parser<http::string_body> parser_;
};

}  // namespace

std::optional<HttpAnswer> http_get(const ServerUrl& server, const std::string& target,
                                   const std::string& token, Duration timeout) {
    return Download{server, target, token}.run(timeout);
}

}  // namespace tickwire
