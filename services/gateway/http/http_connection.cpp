#include "services/gateway/http/http_connection.hpp"

#include "services/gateway/backend/back_end.hpp"
#include "services/gateway/gateway.hpp"
#include "services/gateway/http/routes.hpp"
#include "services/gateway/websocket/websocket_connection.hpp"
#include "services/runtime/clock.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/file.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include <algorithm>
#include <sstream>

namespace tickwire {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;

/// Browsers send the cookies of every other server on the same host, whatever its port.
constexpr std::uint32_t max_header_bytes = 32 * 1024;
/// How much of a file a connection holds in memory at a time.
constexpr std::uint64_t file_chunk_bytes = std::uint64_t{16} * 1024;

/// Beast formats only the header. Its serializer is slow to compile, once for each type of body.
std::string header_of(const HttpResponse& response, std::uint64_t body_bytes, bool keep_alive) {
    http::response<http::empty_body> message;
    message.result(static_cast<unsigned>(response.status));
    message.keep_alive(keep_alive);
    message.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : response.headers) message.set(name, value);
    if (response.status != HttpStatus::not_modified) message.content_length(body_bytes);
    std::ostringstream text;
    text << message.base();
    return text.str();
}

/// Whether the client sent a malformed request, as opposed to disconnecting.
bool is_bad_request(ErrorCode error) {
    return error.category() == make_error_code(http::error::bad_method).category() &&
           error != http::error::end_of_stream && error != http::error::partial_message;
}

bool is_forwarded(const http::fields& headers) {
    return headers.count("X-Forwarded-For") + headers.count("Forwarded") + headers.count("X-Real-IP") > 0;
}

/// Owned by its pending operation on the socket.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
public:
    HttpConnection(Socket socket, ConnectionPermit permit, ConnectionContext& context)
        : socket_(std::move(socket)),
          timer_(socket_.get_executor()),
          permit_(std::move(permit)),
          context_(context) {}

    void read() {
        parser_.emplace().header_limit(max_header_bytes);
        limit_time(context_.limits.request_timeout);
        http::async_read_header(socket_, input_, *parser_,
                                [self = shared_from_this()](ErrorCode error, std::size_t /*bytes*/) {
                                    if (!error) return self->await_key(monotonic_now());
                                    if (is_bad_request(error)) self->refuse(error.message());
                                });
    }

private:
    /// Holds the request back while its token's key is being fetched.
    void await_key(TimePoint since) {
        const auto& request = parser_->get();
        const KeyStatus status = context_.routes.find_key(request[http::field::authorization], since);
        if (status == KeyStatus::settled) return handle_request();
        if (status == KeyStatus::unavailable) {
            return respond(context_.routes.keys_unavailable(request[http::field::origin]),
                           request.method() == http::verb::head, /*keep_alive=*/false);
        }
        limit_time(context_.limits.request_timeout);
        const auto pause = std::make_shared<Timer>(socket_.get_executor(), Gateway::advance_interval);
        pause->async_wait(
            [self = shared_from_this(), pause, since](ErrorCode /*error*/) { self->await_key(since); });
    }

    void handle_request() {
        const auto& request = parser_->get();
        const HttpRequest summary{.method = request.method_string(),
                                  .target = request.target(),
                                  .if_none_match = request[http::field::if_none_match],
                                  .origin = request[http::field::origin],
                                  .authorization = request[http::field::authorization],
                                  .host = request[http::field::host],
                                  .is_local = permit_.client.is_local && !is_forwarded(request)};
        if (beast::websocket::is_upgrade(request) &&
            Routes::path_of(summary.target) == ConsoleRoute::socket_path &&
            context_.routes.console().is_reachable(summary)) {
            return serve_console(summary);
        }
        if (Service* service =
                beast::websocket::is_upgrade(request) ? service_at(request.target()) : nullptr) {
            if (input_.size() > 0) return refuse("data came before the handshake was answered");
            if (!context_.routes.admits_origin(request[http::field::origin]))
                return refuse(HttpStatus::forbidden, "Pages of this origin may not connect.");
            return serve_websocket(std::move(socket_), std::move(permit_), UpgradeRequest{request.base()},
                                   *service, context_);
        }
        if (context_.back_end != nullptr && BackEnd::serves(Routes::path_of(request.target()).value_or("")))
            return read_body();
        answer(context_.routes.respond(summary));
    }

    /// Only the back end's requests have bodies.
    void read_body() {
        if (parser_->content_length().value_or(0) > BackEnd::max_body_bytes) return refuse_body();
        parser_->body_limit(BackEnd::max_body_bytes);
        if (!beast::iequals(parser_->get()[http::field::expect], "100-continue")) return read_rest();
        // curl and .NET would otherwise hold the body back for up to a second.
        static constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
        boost::asio::async_write(socket_, boost::asio::buffer(go_on.data(), go_on.size()),
                                 [self = shared_from_this()](ErrorCode error, std::size_t /*bytes*/) {
                                     if (!error) self->read_rest();
                                 });
    }

    void read_rest() {
        http::async_read(socket_, input_, *parser_,
                         [self = shared_from_this()](ErrorCode error, std::size_t /*bytes*/) {
                             if (!error) return self->ask_back_end();
                             if (error == http::error::body_limit) return self->refuse_body();
                             if (is_bad_request(error)) self->refuse(error.message());
                         });
    }

    void refuse_body() { refuse(HttpStatus::content_too_large, "A body has at most 64 KiB."); }

    void ask_back_end() {
        const auto& request = parser_->get();
        const std::string_view target = request.target();
        const std::size_t mark = target.find('?');
        const std::string path = Routes::path_of(target).value();
        // The timer's operation keeps this connection, so that it ends with the event loop.
        limit_time(context_.limits.response_timeout, shared_from_this());
        const auto pass_on = [weak = weak_from_this()](const HttpResponse& response) {
            if (const auto self = weak.lock()) self->answer(response);
        };
        context_.back_end->handle({.method = request.method_string(),
                                   .path = path,
                                   .query = mark == std::string_view::npos ? "" : target.substr(mark + 1),
                                   .token = Routes::bearer_token(request[http::field::authorization]),
                                   .body = request.body()},
                                  pass_on, monotonic_now());
    }

    void answer(const HttpResponse& response) {
        const auto& request = parser_->get();
        // After a body that has not been read, the start of the next request could not be found.
        const bool keep_alive = request.version() == 11 && request.keep_alive() && parser_->is_done();
        respond(response, request.method() == http::verb::head, keep_alive);
    }

    /// The admin port's thread has no bus, so the socket moves to a thread that has.
    void serve_console(const HttpRequest& summary) {
        if (input_.size() > 0) return refuse("data came before the handshake was answered");
        if (!ConsoleRoute::is_same_origin(summary))
            return refuse(HttpStatus::forbidden, "Only the console's own page may connect.");
        const ConsoleHome home = context_.find_console();
        if (move_to(home.executor, socket_)) return;
        boost::asio::post(
            home.executor, [&context = home.context, socket = std::move(socket_), permit = std::move(permit_),
                            request = UpgradeRequest{parser_->get().base()}]() mutable {
                serve_websocket(std::move(socket), std::move(permit), request, *context.console, context);
            });
    }

    /// Null if the target is not a WebSocket route.
    [[nodiscard]] Service* service_at(std::string_view target) const {
        const std::optional<std::string> path = Routes::path_of(target);
        if (path == Routes::clients_path) return context_.gateway;
        if (path == Routes::queue_path) return context_.queue_clients;
        if (path == Routes::rooms_path) return context_.list_watchers;
        return path == Routes::hosts_path ? context_.hosting : nullptr;
    }

    void refuse(const std::string& cause) { refuse(HttpStatus::bad_request, "Bad request: " + cause); }

    void refuse(HttpStatus status, const std::string& explanation) {
        respond(http_error(status, explanation), /*is_head=*/false, /*keep_alive=*/false);
    }

    void respond(const HttpResponse& response, bool is_head, bool keep_alive) {
        std::uint64_t file_bytes = 0;
        if (!response.file.empty()) {
            ErrorCode error;
            file_.open(response.file.c_str(), beast::file_mode::scan, error);
            if (!error) file_bytes = file_.size(error);
            if (error) {
                const std::string explanation = "The file cannot be read: " + error.message();
                return respond(http_error(HttpStatus::service_unavailable, explanation), is_head, keep_alive);
            }
        }
        output_ = header_of(response, response.body.size() + file_bytes, keep_alive);
        if (!is_head) output_ += response.body;
        unread_file_bytes_ = is_head ? 0 : file_bytes;
        keep_alive_ = keep_alive;
        limit_time(context_.limits.response_timeout);
        write();
    }

    void write() {
        if (unread_file_bytes_ > 0 && !append_file_chunk()) return;
        boost::asio::async_write(socket_, boost::asio::buffer(output_),
                                 [self = shared_from_this()](ErrorCode error, std::size_t /*bytes*/) {
                                     if (!error) self->handle_written();
                                 });
    }

    /// False if the file cannot be read, or has shrunk since its length was sent.
    [[nodiscard]] bool append_file_chunk() {
        const auto size = static_cast<std::size_t>(std::min(unread_file_bytes_, file_chunk_bytes));
        const std::size_t start = output_.size();
        output_.resize(start + size);
        unread_file_bytes_ -= size;
        ErrorCode error;
        return file_.read(&output_[start], size, error) == size;
    }

    void handle_written() {
        output_.clear();
        if (unread_file_bytes_ > 0) return write();

        // An idle connection holds neither a buffer nor a descriptor.
        output_.shrink_to_fit();
        file_ = {};
        if (keep_alive_) return read();
        limit_time(context_.limits.close_timeout);
        close_gracefully(socket_, shared_from_this());
    }

    void limit_time(Duration timeout, std::shared_ptr<HttpConnection> keep = nullptr) {
        timer_.expires_after(timeout);
        timer_.async_wait([weak = weak_from_this(), keep = std::move(keep)](ErrorCode /*error*/) {
            const auto self = weak.lock();
            if (!self || self->timer_.expiry() > Timer::clock_type::now()) return;
            if (!self->parser_->is_header_done()) ++self->context_.dropped_timed_out;
            close_now(self->socket_);
        });
    }

    Socket socket_;
    Timer timer_;
    ConnectionPermit permit_;
    ConnectionContext& context_;
    beast::flat_buffer input_;
    std::optional<http::request_parser<http::string_body>> parser_;

    // The response that is being written.
    std::string output_;
    beast::file file_;
    std::uint64_t unread_file_bytes_ = 0;
    bool keep_alive_ = false;
};

}  // namespace

void serve_http(Socket socket, ConnectionPermit permit, ConnectionContext& context) {
    std::make_shared<HttpConnection>(std::move(socket), std::move(permit), context)->read();
}

}  // namespace tickwire
