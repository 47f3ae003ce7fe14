#include "services/gateway/http/http_connection.hpp"

#include "services/gateway/backend/back_end.hpp"
#include "services/gateway/files/gzip_cache.hpp"
#include "services/gateway/gateway.hpp"
#include "services/gateway/http/response_body.hpp"
#include "services/gateway/http/routes.hpp"
#include "services/gateway/websocket/websocket_connection.hpp"
#include "services/runtime/clock.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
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
/// The longest time between two looks at a file that is being compressed.
constexpr Duration max_gzip_pause = std::chrono::milliseconds{100};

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

HttpRequest summarize(const http::request_header<>& request, const ClientAddress& client) {
    return {.method = request.method_string(),
            .target = request.target(),
            .accept = request[http::field::accept],
            .accept_encoding = request[http::field::accept_encoding],
            .if_match = request[http::field::if_match],
            .if_none_match = request[http::field::if_none_match],
            .if_range = request[http::field::if_range],
            .range = request[http::field::range],
            .origin = request[http::field::origin],
            .authorization = request[http::field::authorization],
            .host = request[http::field::host],
            .is_local = client.is_local && !is_forwarded(request)};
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
        after(Gateway::advance_interval, [this, since] { await_key(since); });
    }

    void handle_request() {
        const auto& request = parser_->get();
        const HttpRequest summary = summarize(request, permit_.client);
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
        const HttpResponse response = context_.routes.respond(summary);
        const auto copy = response.gzip && context_.gzip != nullptr
                              ? context_.gzip->find(response.file, *response.gzip)
                              : nullptr;
        if (!copy) return answer(response);
        limit_time(context_.limits.response_timeout);
        await_gzip(response, copy, std::chrono::milliseconds{1});
    }

    void await_gzip(HttpResponse response, const std::shared_ptr<const GzipCache::Copy>& copy,
                    Duration pause) {
        if (!copy->is_done) {
            return after(pause,
                         [=, this] { await_gzip(response, copy, std::min(2 * pause, max_gzip_pause)); });
        }
        if (!copy->bytes.empty()) {
            response.headers["Content-Encoding"] = "gzip";
            response.headers["ETag"] = response.gzip->tag;
            response.file.clear();
            body_ = ResponseBody{{copy, &copy->bytes}};
        }
        answer(response);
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
        if (const ErrorCode error =
                response.file.empty() ? ErrorCode{} : body_.open(response.file, response.range)) {
            const std::string explanation = "The file cannot be read: " + error.message();
            return respond(http_error(HttpStatus::service_unavailable, explanation), is_head, keep_alive);
        }
        output_ = header_of(response, response.body.size() + body_.unread(), keep_alive);
        if (is_head) body_ = {};
        if (!is_head) output_ += response.body;
        keep_alive_ = keep_alive;
        if (body_.append_chunk(output_)) write(0);
    }

    /// The time limit starts afresh whenever the client takes any bytes.
    void write(std::size_t written) {
        if (written == output_.size()) return handle_written();
        limit_time(context_.limits.response_timeout);
        socket_.async_write_some(boost::asio::buffer(output_) + written,
                                 [self = shared_from_this(), written](ErrorCode error, std::size_t bytes) {
                                     if (!error) self->write(written + bytes);
                                 });
    }

    void handle_written() {
        output_.clear();
        if (body_.unread() > 0) {
            if (body_.append_chunk(output_)) write(0);
            return;
        }
        // An idle connection holds neither a buffer nor a descriptor.
        output_.shrink_to_fit();
        body_ = {};
        if (keep_alive_) return input_.size() > 0 ? read() : await_request();
        limit_time(context_.limits.close_timeout);
        close_gracefully(socket_, shared_from_this());
    }

    void await_request() {
        parser_.reset();
        input_.shrink_to_fit();
        const ConnectionLimits& limits = context_.limits;
        const auto usage = context_.limiter != nullptr ? context_.limiter->admit_idle(permit_) : nullptr;
        const bool is_crowded = context_.limiter != nullptr && !usage;
        limit_time(is_crowded ? std::min(limits.keep_alive_timeout, limits.request_timeout)
                              : limits.keep_alive_timeout);
        socket_.async_wait(Socket::wait_read, [self = shared_from_this(), usage](ErrorCode error) {
            if (!error) self->read();
        });
    }

    void after(Duration pause, std::function<void()> then) {
        const auto timer = std::make_shared<Timer>(socket_.get_executor(), pause);
        timer->async_wait(
            [self = shared_from_this(), timer, then = std::move(then)](ErrorCode /*error*/) { then(); });
    }

    void limit_time(Duration timeout, std::shared_ptr<HttpConnection> keep = nullptr) {
        timer_.expires_after(timeout);
        timer_.async_wait([weak = weak_from_this(), keep = std::move(keep)](ErrorCode /*error*/) {
            const auto self = weak.lock();
            if (!self || self->timer_.expiry() > Timer::clock_type::now()) return;
            if (self->parser_ && !self->parser_->is_header_done()) ++self->context_.dropped_timed_out;
            close_now(self->socket_);
        });
    }

    Socket socket_;
    Timer timer_;
    ConnectionPermit permit_;
    ConnectionContext& context_;
    beast::flat_buffer input_;
    /// Empty between requests.
    std::optional<http::request_parser<http::string_body>> parser_;

    // The response that is being written.
    std::string output_;
    ResponseBody body_;
    bool keep_alive_ = false;
};

}  // namespace

void serve_http(Socket socket, ConnectionPermit permit, ConnectionContext& context) {
    std::make_shared<HttpConnection>(std::move(socket), std::move(permit), context)->read();
}

}  // namespace tickwire
