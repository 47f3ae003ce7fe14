#include "clients/native/websocket.hpp"

#include "clients/native/byte_stream.hpp"

#include <tickwire/limits.hpp>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <boost/locale/encoding_utf.hpp>

#include <deque>

namespace tickwire {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;
using boost::system::error_code;

constexpr Duration closing_time = std::chrono::seconds{1};

/// Gives a ByteStream the shape that Beast expects of the layer beneath it.
class NextLayer {
public:
    using executor_type = asio::io_context::executor_type;

    NextLayer(asio::io_context& io, const ServerUrl& url) : executor_(io.get_executor()), bytes_(io, url) {}

    [[nodiscard]] executor_type get_executor() const { return executor_; }
    [[nodiscard]] ByteStream& bytes() { return bytes_; }

    template <class Buffers, class Handler>
    void async_read_some(const Buffers& buffers, Handler&& handler) {
        bytes_.read_some(beast::buffers_front(buffers), erased(std::forward<Handler>(handler)));
    }

    /// A client's messages are small, and copying makes one TLS record of a frame's header and payload.
    template <class Buffers, class Handler>
    void async_write_some(const Buffers& buffers, Handler&& handler) {
        bytes_.write_all(beast::buffers_to_string(buffers), erased(std::forward<Handler>(handler)));
    }

    friend void beast_close_socket(NextLayer& layer) { layer.bytes_.close(); }

    /// Both close frames have passed by now, so nothing is lost by leaving out TLS's close_notify.
    template <class Handler>
    friend void async_teardown(beast::role_type /*role*/, NextLayer& layer, Handler&& handler) {
        layer.bytes_.close();
        asio::post(layer.executor_, beast::bind_front_handler(std::forward<Handler>(handler), error_code{}));
    }

private:
    template <class Handler>
    static ByteStream::Transferred erased(Handler handler) {
        return [handler = std::move(handler)](error_code error, std::size_t size) mutable {
            handler(error, size);
        };
    }

    executor_type executor_;
    ByteStream bytes_;
};

/// Cuts the reason to fit a close frame. The conversion drops a character that the cut has split.
websocket::close_reason close_frame(const Closure& closure) {
    const std::string reason = boost::locale::conv::utf_to_utf<char>(
        closure.reason.substr(0, websocket::reason_string::static_capacity));
    return {static_cast<websocket::close_code>(closure.code), beast::string_view{reason}};
}

class WebSocket final : public Transport, public std::enable_shared_from_this<WebSocket> {
public:
    WebSocket(asio::io_context& io, const ServerUrl& url, WebSocketLimits bounds, Listener& listener)
        : url_(url), limits_(bounds), listener_(&listener), stream_(io, url), deadline_(io) {
        stream_.binary(true);
        stream_.auto_fragment(false);
        stream_.read_message_max(limits::server_message_bytes);
    }

    void open() {
        fail_after(limits_.opening, cannot_connect("no answer in time", CloseCode::timed_out));
        stream_.next_layer().bytes().connect(then(&WebSocket::handle_connect));
    }

    void send(std::string message) override {
        if (queued_bytes_ > limits_.queued_bytes) return;
        queue_.push_back(std::move(message));
        queued_bytes_ += queue_.back().size();
        if (queued_bytes_ > limits_.queued_bytes) {
            fail_after({}, {CloseCode::too_slow, url_.authority + " does not read what is sent to it"});
        }
        if (queue_.size() == 1) write_next();
    }

    void close(const Closure& closure) override {
        listener_ = nullptr;
        if (!stream_.is_open() || closure.code == CloseCode::lost) return finish(closure);
        close_frame_ = close_frame(closure);
        fail_after(closing_time, closure);
        if (queue_.empty()) write_next();
    }

private:
    /// A completion handler that keeps this object alive.
    template <class... Arguments>
    std::function<void(Arguments...)> then(void (WebSocket::*handler)(Arguments...)) {
        return std::bind_front(handler, shared_from_this());
    }

    void handle_connect(const std::optional<Error>& error) {
        if (error) return finish(cannot_connect(error->message));
        stream_.async_handshake(response_, url_.authority, url_.target_of(url_.socket_route),
                                then(&WebSocket::handle_upgrade));
    }

    void handle_upgrade(error_code error) {
        if (error == websocket::error::upgrade_declined) {
            return finish(cannot_connect("it answered HTTP " + std::to_string(response_.result_int()) +
                                         " when asked for a WebSocket at " + url_.prefix +
                                         url_.socket_route));
        }
        if (error) return finish(cannot_connect("the WebSocket handshake failed: " + error.message()));
        if (listener_ == nullptr) return;
        deadline_.cancel();
        read_next();
        listener_->handle_open();
    }

    void read_next() { stream_.async_read(received_, then(&WebSocket::handle_read)); }

    void handle_read(error_code error, std::size_t size) {
        if (error) return finish(closure_for(error));
        if (listener_ != nullptr) {
            listener_->handle_message({static_cast<const char*>(received_.data().data()), size});
        }
        received_.clear();
        read_next();
    }

    void write_next() {
        if (!queue_.empty())
            return stream_.async_write(asio::buffer(queue_.front()), then(&WebSocket::handle_write));
        // The pending read ends when the server answers, and finishes the job.
        if (close_frame_) stream_.async_close(*close_frame_, [self = shared_from_this()](error_code) {});
    }

    void handle_write(error_code error, std::size_t /*size*/) {
        // The pending read fails too, but may first find the server's reason.
        if (error) return;
        queued_bytes_ -= queue_.front().size();
        queue_.pop_front();
        write_next();
    }

    [[nodiscard]] Closure cannot_connect(const std::string& cause, CloseCode code = CloseCode::lost) const {
        return {code, "cannot connect to " + url_.authority + ": " + cause};
    }

    [[nodiscard]] Closure closure_for(error_code error) const {
        const websocket::close_reason& frame = stream_.reason();
        if (frame.code != websocket::close_code::none) {
            return {static_cast<CloseCode>(frame.code), {frame.reason.data(), frame.reason.size()}};
        }
        if (error == websocket::error::message_too_big) {
            return {CloseCode::message_too_large, url_.authority + " sent a message of more than " +
                                                      std::to_string(limits::server_message_bytes) +
                                                      " bytes"};
        }
        const std::string cause =
            error == asio::error::eof ? "it ended without a close frame" : error.message();
        return {CloseCode::lost, "lost the connection to " + url_.authority + ": " + cause};
    }

    void fail_after(Duration delay, Closure closure) {
        deadline_.expires_after(delay);
        deadline_.async_wait([self = shared_from_this(), closure = std::move(closure)](error_code cancelled) {
            if (!cancelled) self->finish(closure);
        });
    }

    /// Only the first cause is reported: the operations that this aborts come here too.
    void finish(const Closure& closure) {
        deadline_.cancel();
        stream_.next_layer().bytes().close();
        if (Listener* listener = std::exchange(listener_, nullptr)) listener->handle_close(closure);
    }

    ServerUrl url_;
    WebSocketLimits limits_;
    Listener* listener_;
    /// Without deflate, which snapshots would not gain from.
    websocket::stream<NextLayer, false> stream_;
    asio::steady_timer deadline_;
    websocket::response_type response_;
    beast::flat_buffer received_;
    /// The first is being written.
    std::deque<std::string> queue_;
    std::size_t queued_bytes_ = 0;
    std::optional<websocket::close_reason> close_frame_;
};

}  // namespace

Dialer websocket_dialer(asio::io_context& io, ServerUrl url, WebSocketLimits limits) {
    return [&io, url = std::move(url), limits](Transport::Listener& listener) {
        auto socket = std::make_shared<WebSocket>(io, url, limits, listener);
        socket->open();
        return socket;
    };
}

}  // namespace tickwire
