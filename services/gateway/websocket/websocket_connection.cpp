#include "services/gateway/websocket/websocket_connection.hpp"

#include "services/gateway/gateway.hpp"
#include "services/gateway/websocket/queued_stream.hpp"
#include "services/runtime/beat.hpp"
#include "services/runtime/log.hpp"

#include <boost/beast/websocket/stream.hpp>

#include <algorithm>
#include <vector>

namespace tickwire {
namespace {

namespace websocket = boost::beast::websocket;

/// Holds an ordinary update. The buffer grows for a larger message, and shrinks again after it.
constexpr std::size_t idle_buffer_bytes = 256;

Closure closure_of(std::uint16_t code, std::string reason) {
    return {static_cast<CloseCode>(code), std::move(reason)};
}

/// The closure for a client whose frames Beast refused. Empty for any other failure.
std::optional<Closure> violation_of(ErrorCode error, std::size_t max_message_bytes) {
    if (error == websocket::error::message_too_big) {
        return Closure{CloseCode::message_too_large,
                       "a message may have at most " + std::to_string(max_message_bytes) + " bytes"};
    }
    if (error == websocket::error::bad_frame_payload) {
        return closure_of(websocket::close_code::bad_payload, error.message());
    }
    if (error == websocket::condition::protocol_violation) {
        return closure_of(websocket::close_code::protocol_error, error.message());
    }
    return std::nullopt;
}

/// Joins all X-Forwarded-For headers, since a proxy may add a header rather than extend the last.
std::string forwarded_for(const UpgradeRequest& request) {
    std::string addresses;
    for (auto [line, end] = request.equal_range("X-Forwarded-For"); line != end; ++line)
        addresses.append(addresses.empty() ? "" : ",").append(line->value());
    return addresses;
}

/// Beast reads and the queue writes. The pending read owns the connection, which ends only when that read
/// fails. Any other failure aborts the socket, and so makes the read fail.
class WebSocketConnection final : public Peer, public std::enable_shared_from_this<WebSocketConnection> {
public:
    WebSocketConnection(Socket socket, ConnectionPermit permit, Service& service, ConnectionContext& context)
        : guard_(context.limits.flood),
          stream_(std::move(socket), *context.poller, guard_),
          timer_(stream_.get_executor()),
          permit_(std::move(permit)),
          service_(service),
          context_(context) {}

    void accept(const UpgradeRequest& request) {
        stream_.read_message_max(context_.limits.message_bytes);
        stream_.control_callback([this](auto /*kind*/, auto /*payload*/) { note_activity(); });
        const std::string forwarded = forwarded_for(request);
        // Browsers hide the status of a failed handshake from the page, so a refusal comes after it.
        // The console has a limit of its own, and is needed most when the server is full.
        const auto refusal = &service_ == context_.console
                                 ? std::nullopt
                                 : context_.limiter->admit_websocket(permit_, forwarded, monotonic_now());
        // The header of an untrusted proxy also shows that the client may be remote.
        is_local_ = permit_.client.is_local && forwarded.empty();
        ErrorCode error;
        stream_.accept(request, error);
        if (error || !context_.poller->add(descriptor())) return finish();
        open(refusal);
    }

    void send(std::span<const std::string_view> parts) override { queue().send_message(parts); }

    [[nodiscard]] bool is_backed_up() const override { return queue().waiting_bytes() > 0; }

    [[nodiscard]] std::optional<Closure> admit_room(bool exists, TimePoint now) override {
        return context_.limiter->admit_room(permit_.client, now, exists);
    }

    [[nodiscard]] std::optional<Closure> admit_bytes(std::size_t count) override {
        guard_.handle_bytes(count);
        return guard_.is_flooded() ? std::optional{guard_.closure()} : std::nullopt;
    }

    [[nodiscard]] bool is_local() const override { return is_local_; }

    void trust(std::size_t max_bytes) override {
        guard_.disable();
        stream_.read_message_max(max_bytes);
        queue().allow_backlog(max_bytes);
    }

    void close(const Closure& closure) override {
        log::debug("closing a connection from " + permit_.client.ip.to_string() + " with code " +
                   std::to_string(static_cast<int>(closure.code)) + ": " + closure.reason);
        id_.reset();
        queue().send_close(closure);
        // The last snapshot may be behind a stall, which a client sits out for 10 s.
        start_closing(closure.code == CloseCode::kicked || closure.code == CloseCode::room_closed ? 2 : 1);
    }

private:
    [[nodiscard]] WriteQueue& queue() const { return stream_.next_layer().queue(); }
    [[nodiscard]] int descriptor() const { return queue().socket().descriptor(); }

    void open(const std::optional<Closure>& refusal) {
        websocket_usage_ = context_.websockets.acquire();
        if (context_.shutdown_closure) {
            reject(*context_.shutdown_closure);
        } else if (refusal) {
            reject(*refusal);
        } else {
            last_heard_ = monotonic_now();
            wake_at(next_ping(last_heard_));
            id_ = service_.handle_open(*this, last_heard_);
        }
        read();
    }

    void reject(const Closure& closure) {
        ++context_.rejections[closure.code];
        close(closure);
    }

    void read() {
        if (received_ == buffer_.size()) buffer_.resize(std::max(idle_buffer_bytes, 2 * received_));
        stream_.async_read_some(boost::asio::buffer(buffer_) + received_,
                                [self = shared_from_this()](ErrorCode error, std::size_t bytes) {
                                    if (error) return self->handle_end(error);
                                    self->received_ += bytes;
                                    if (self->stream_.is_message_done()) self->handle_message();
                                    self->read();
                                });
    }

    /// For each message, ping and pong.
    void note_activity() {
        last_heard_ = monotonic_now();
        guard_.handle_message();
        if (guard_.is_flooded()) end(guard_.closure());
    }

    void handle_message() {
        note_activity();
        if (stream_.got_text()) end({CloseCode::malformed_message, "messages must be binary, not text"});
        if (id_) service_.handle_message(*id_, {buffer_.data(), received_}, last_heard_);
        received_ = 0;
        if (buffer_.size() > idle_buffer_bytes) buffer_ = std::vector<char>{};
        flush_soon();
    }

    /// Flushes after the other messages of this poll, so that a room gets them all in one packet.
    void flush_soon() {
        if (std::exchange(context_.is_flush_posted, true)) return;
        boost::asio::post(stream_.get_executor(), [&context = context_] {
            context.is_flush_posted = false;
            context.gateway->flush(monotonic_now());
        });
    }

    void handle_end(ErrorCode error) {
        if (guard_.is_flooded()) end(guard_.closure());
        if (const auto violation = violation_of(error, stream_.read_message_max())) end(*violation);
        const auto cause =
            error == websocket::error::closed ? CloseCode{stream_.reason().code} : CloseCode::lost;
        if (id_) service_.handle_close(*std::exchange(id_, std::nullopt), cause, monotonic_now());
        if (error == websocket::error::closed) {
            const std::uint16_t code = stream_.reason().code;
            queue().send_close(code == websocket::close_code::none ? Closure{} : closure_of(code, ""));
        }
        finish();
    }

    /// Closes through the service, which frees the seat, counts the cause and calls `close`.
    void end(const Closure& closure) {
        if (id_) service_.close(*id_, closure, monotonic_now());
    }

    void finish() {
        start_closing();
        context_.poller->remove(descriptor());
        queue().finish(shared_from_this());
    }

    void start_closing(int timeouts = 1) {
        if (!std::exchange(is_closing_, true))
            wake_at(monotonic_now() + timeouts * context_.limits.close_timeout);
    }

    /// Beast's own time-outs would set a timer again for every message.
    void wake_at(TimePoint time) {
        timer_.expires_at(time);
        timer_.async_wait([weak = weak_from_this()](ErrorCode /*error*/) {
            const auto self = weak.lock();
            if (self && self->timer_.expiry() <= Timer::clock_type::now()) self->handle_timer();
        });
    }

    /// Slightly early, so that many connections are pinged, and answer, in one wake-up.
    [[nodiscard]] TimePoint next_ping(TimePoint now) const {
        const Duration interval = context_.limits.ping_interval;
        return on_beat(now + interval, std::max(interval / 30, Duration{1}));
    }

    void handle_timer() {
        if (is_closing_) return queue().socket().abort();

        const TimePoint now = monotonic_now();
        const TimePoint idle_at = last_heard_ + context_.limits.idle_timeout;
        if (now >= idle_at) return end({CloseCode::timed_out, "the client did not answer pings"});
        queue().send_ping();
        wake_at(std::min(next_ping(now), idle_at));
    }

    FloodGuard guard_;
    websocket::stream<QueuedStream, /*deflateSupported=*/false> stream_;
    Timer timer_;
    ConnectionPermit permit_;
    UsageCounter::Handle websocket_usage_;
    Service& service_;
    ConnectionContext& context_;
    /// Set while the service knows this connection.
    std::optional<ConnectionId> id_;
    std::vector<char> buffer_;
    std::size_t received_ = 0;
    TimePoint last_heard_;
    bool is_local_ = false;
    bool is_closing_ = false;
};

}  // namespace

void serve_websocket(Socket socket, ConnectionPermit permit, const UpgradeRequest& request, Service& service,
                     ConnectionContext& context) {
    std::make_shared<WebSocketConnection>(std::move(socket), std::move(permit), service, context)
        ->accept(request);
}

}  // namespace tickwire
