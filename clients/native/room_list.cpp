#include <tickwire/client.hpp>

#include "clients/native/byte_stream.hpp"
#include "proto/model/detail.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/json/parse.hpp>

#include <algorithm>
#include <array>

namespace tickwire {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;

/// Ten thousand rooms with the longest names take about 2 MiB.
constexpr std::uint64_t max_answer_bytes = std::uint64_t{16} * 1024 * 1024;
constexpr std::size_t max_refusal_bytes = 200;

/// One HTTP GET, on the caller's thread. Its handlers throw, which ends the io_context's run.
class Download {
public:
    Download(const ServerUrl& url, const std::string& target, const std::string& token)
        : request_("GET " + target + " HTTP/1.1\r\nHost: " + url.authority + "\r\nConnection: close\r\n" +
                   (token.empty() ? "" : "Authorization: Bearer " + token + "\r\n") + "\r\n"),
          stream_(io_, url) {
        parser_.body_limit(max_answer_bytes);
        parser_.eager(true);
    }

    std::string run(Duration timeout) {
        stream_.connect([this](const std::optional<Error>& error) {
            if (error) throw std::runtime_error(error->message);
            stream_.write_all(request_, [this](error_code result, std::size_t) { read_more(result); });
        });
        io_.run_for(timeout);
        if (!parser_.is_done()) throw std::runtime_error("no answer in time");
        if (const unsigned status = parser_.get().result_int(); status != 200) {
            throw std::runtime_error("it answered HTTP " + std::to_string(status) + cause_of_refusal());
        }
        return parser_.release().body();
    }

private:
    /// The gateway says in one line what is wrong with a token.
    [[nodiscard]] std::string cause_of_refusal() const {
        if (parser_.get().result() != http::status::unauthorized) return "";
        const std::string& body = parser_.get().body();
        return ", " + body.substr(0, std::min(body.find('\n'), max_refusal_bytes));
    }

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

std::vector<RoomListing> parse_rooms(std::string_view text) try {
    const boost::json::value answer = boost::json::parse(text);
    std::vector<RoomListing> rooms;
    for (const boost::json::value& room : answer.at("rooms").as_array()) {
        rooms.push_back({.game = std::string{room.at("game").as_string()},
                         .name = std::string{room.at("name").as_string()},
                         .players = room.at("players").to_number<std::size_t>(),
                         .capacity = room.at("capacity").to_number<std::size_t>(),
                         .locked = room.at("locked").as_bool()});
    }
    return rooms;
} catch (const std::exception&) {
    throw std::runtime_error("its answer is not a list of rooms");
}

}  // namespace

std::vector<RoomListing> list_rooms(std::string_view url, const ListRoomsOptions& options) {
    const auto& [game, token, timeout] = options;
    const ServerUrl server = ServerUrl::from_base(url);
    if (!game.empty() && !is_valid_name(game)) {
        throw std::invalid_argument(std::string{"the game's name is wrong: "} + name_rule);
    }
    // A line break would end the header that carries it.
    if (!std::ranges::all_of(token, [](char letter) { return letter > ' ' && letter <= '~'; })) {
        throw std::invalid_argument("the token must be printable ASCII, with no spaces or line breaks");
    }
    const std::string target = server.target_of("/rooms", game.empty() ? "" : "game=" + game);
    try {
        return parse_rooms(Download{server, target, token}.run(timeout));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot list the rooms of " + server.authority + ": " + error.what());
    }
}

}  // namespace tickwire
