#include "services/gateway/websocket/websocket_connection.hpp"

#include "services/gateway/gateway.hpp"
#include "services/gateway/websocket/websocket_io.hpp"
#include "services/gateway/websocket/write_queue.hpp"
#include "services/runtime/beat.hpp"
#include "services/runtime/log.hpp"

#include <boost/asio/post.hpp>

#include <algorithm>

namespace tickwire {
namespace {

/// Joins all X-Forwarded-For headers, since a proxy may add a header rather than extend the last.
std::string forwarded_for(const UpgradeRequest& request) {
    std::string addresses;
    for (auto [line, end] = request.equal_range("X-Forwarded-For"); line != end; ++line)
        addresses.append(addresses.empty() ? "" : ",").append(line->value());
    return addresses;
}

/// The poller owns the connection, which ends only when a read finds the end. Any other failure aborts the
/// socket, and so makes it readable.
class WebSocketConnection final : public Peer,
                                  public ReadPoller::Listener,
                                  public std::enable_shared_from_this<WebSocketConnection>,
                                  MessageReader::Listener {
public:
    WebSocketConnection(Socket socket, ConnectionPermit permit, Service& service, ConnectionContext& context)
        : guard_(context.limits.flood),
          reader_(context.io->parsers, *this, context.limits.message_bytes),
          queue_(std::make_shared<WriteQueue>(std::move(socket), context.io->sends)),
          service_(service),
          context_(context),
          poller_(&context.io->client_poller),
          timer_(queue_->socket().executor()),
          permit_(std::move(permit)) {}

    void accept(const UpgradeRequest& request) {
        const std::string forwarded = forwarded_for(request);
        // Browsers hide the status of a failed handshake from the page, so a refusal comes after it.
        // The console has a limit of its own, and is needed most when the server is full.
        const auto refusal = &service_ == context_.console
                                 ? std::nullopt
                                 : context_.limiter->admit_websocket(permit_, forwarded, monotonic_now());
        // The header of an untrusted proxy also shows that the client may be remote.
        is_local_ = permit_.client.is_local && forwarded.empty();
        if (!reader_.accept(request) || !poller_->add(descriptor(), shared_from_this())) return finish();
        open(refusal);
    }

    void send(std::span<const std::string_view> parts) override { queue_->send_message(parts); }

    [[nodiscard]] bool is_backed_up() const override { return queue_->waiting_bytes() > 0; }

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
        ReadPoller& trusted = context_.io->trusted_poller;
        if (trusted.add(descriptor(), shared_from_this()))
            std::exchange(poller_, &trusted)->remove(descriptor());
        reader_.set_max_message_bytes(max_bytes);
        queue_->allow_backlog(max_bytes);
    }

    void close(const Closure& closure) override {
        log::debug("closing a connection from " + permit_.client.ip.to_string() + " with code " +
                   std::to_string(static_cast<int>(closure.code)) + ": " + closure.reason);
        id_.reset();
        queue_->send_close(closure);
        // The last snapshot may be behind a stall, which a client sits out for 10 s.
        start_closing(closure.code == CloseCode::kicked || closure.code == CloseCode::room_closed ? 2 : 1);
    }

private:
    [[nodiscard]] int descriptor() const { return queue_->socket().descriptor(); }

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
    }

    void reject(const Closure& closure) {
        ++context_.rejections[closure.code];
        close(closure);
    }

    void handle_input(std::string_view bytes, TimePoint now) override {
        if (!queue_->socket().is_open()) return handle_end();
        last_read_ = now;
        guard_.handle_read(bytes.size(), now);
        const auto last = guard_.is_flooded() ? std::nullopt : reader_.read(bytes);
        if (!last && !guard_.is_flooded()) return;
        if (guard_.is_flooded()) {
            end(guard_.closure());
        } else if (last->is_violation) {
            end(last->closure);
        } else {
            forget(last->closure.code);
            queue_->send_close(last->closure.code == CloseCode{} ? Closure{} : last->closure);
        }
        finish();
    }

    void handle_end() override {
        forget(CloseCode::lost);
        finish();
    }

    void handle_message(std::string_view message, bool is_text) override {
        note_activity();
        if (is_text) end({CloseCode::malformed_message, "messages must be binary, not text"});
        if (id_) service_.handle_message(*id_, message, last_heard_);
        flush_soon();
    }

    void handle_control_frame() override { note_activity(); }
    void handle_output(std::string_view bytes) override { queue_->send_raw(bytes); }

    void note_activity() {
        last_heard_ = last_read_;
        guard_.handle_message();
        if (guard_.is_flooded()) end(guard_.closure());
    }

    /// Flushes after the other messages of this poll, so that a room gets them all in one packet.
    void flush_soon() {
        if (std::exchange(context_.is_flush_posted, true)) return;
        boost::asio::post(timer_.get_executor(), [&context = context_] {
            context.is_flush_posted = false;
            context.gateway->flush(monotonic_now());
        });
    }

    /// Tells the service that the client has gone.
    void forget(CloseCode cause) {
        if (id_) service_.handle_close(*std::exchange(id_, std::nullopt), cause, monotonic_now());
    }

    /// Closes through the service, which frees the seat, counts the cause and calls `close`.
    void end(const Closure& closure) {
        if (id_) service_.close(*id_, closure, monotonic_now());
    }

    void finish() {
        start_closing();
        const auto self = shared_from_this();
        poller_->remove(descriptor());
        queue_->finish(self);
    }

    void start_closing(int timeouts = 1) {
        if (!std::exchange(is_closing_, true))
            wake_at(monotonic_now() + timeouts * context_.limits.close_timeout);
    }

    /// The timer is not set again for every message.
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
        if (is_closing_) return queue_->socket().abort();

        const TimePoint now = monotonic_now();
        const TimePoint idle_at = last_heard_ + context_.limits.idle_timeout;
        if (now >= idle_at) return end({CloseCode::timed_out, "the client did not answer pings"});
        queue_->send_ping();
        wake_at(std::min(next_ping(now), idle_at));
    }

    FloodGuard guard_;
    MessageReader reader_;
    std::shared_ptr<WriteQueue> queue_;
    Service& service_;
    ConnectionContext& context_;
    ReadPoller* poller_;
    /// Set while the service knows this connection.
    std::optional<ConnectionId> id_;
    TimePoint last_read_;
    /// When the last whole message or control frame was read.
    TimePoint last_heard_;
    bool is_local_ = false;
    bool is_closing_ = false;
    Timer timer_;
    ConnectionPermit permit_;
    UsageCounter::Handle websocket_usage_;
};

}  // namespace

void serve_websocket(Socket socket, ConnectionPermit permit, const UpgradeRequest& request, Service& service,
                     ConnectionContext& context) {
    std::make_shared<WebSocketConnection>(std::move(socket), std::move(permit), service, context)
        ->accept(request);
}

}  // namespace tickwire
