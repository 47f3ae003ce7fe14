#include "services/bus/nats/session.hpp"

#include "services/bus/nats/nats_link.hpp"
#include "services/runtime/log.hpp"

#include <fstream>
#include <mutex>
#include <stdexcept>

namespace tickwire::nats {
namespace {

using namespace std::chrono_literals;

constexpr Duration connect_timeout = 2s;
constexpr Duration write_timeout = 2s;
/// The connection is closed when a ping is due while this many are unanswered.
constexpr int max_unanswered_pings = 2;
constexpr Duration ping_interval = 1s;
constexpr Duration min_warning_interval = 5s;

/// The library may call back after a connection is destroyed, and cannot be waited for. So its callbacks get
/// listener ids, which are never reused, in place of pointers.
class Listeners {
public:
    static Listeners& instance() {
        // Never destroyed, since the library's threads run on while the process exits.
        static auto* const listeners = new Listeners;
        return *listeners;
    }

    void* add(Session::Listener listener) {
        const std::scoped_lock lock{mutex_};
        auto* const listener_id = reinterpret_cast<void*>(++last_id_);
        listeners_.emplace(listener_id, std::move(listener));
        return listener_id;
    }

    void remove(void* listener_id) {
        const std::scoped_lock lock{mutex_};
        listeners_.erase(listener_id);
    }

    void notify(void* listener_id, const auto& call) {
        const std::scoped_lock lock{mutex_};
        if (const auto found = listeners_.find(listener_id); found != listeners_.end()) call(found->second);
    }

private:
    std::mutex mutex_;
    std::map<void*, Session::Listener> listeners_;
    std::uintptr_t last_id_ = 0;
};

std::string last_error(natsConnection* connection) {
    const char* text = nullptr;
    const natsStatus status = natsConnection_GetLastError(connection, &text);
    return text != nullptr && *text != '\0' ? text : natsStatus_GetText(status);
}

void handle_message(natsConnection*, natsSubscription*, natsMsg* raw, void* listener_id) {
    const OwnedMessage message{raw};
    Listeners::instance().notify(listener_id, [&](const Session::Listener& listener) {
        listener.on_message(natsMsg_GetSubject(raw), std::string{payload_of(message)});
    });
}

void handle_closed(natsConnection*, void* listener_id) {
    Listeners::instance().notify(listener_id,
                                 [](const Session::Listener& listener) { listener.on_closed(); });
}

/// For errors such as a subject that the user may not publish on. Only one libnats thread calls it.
void handle_async_error(natsConnection* connection, natsSubscription*, natsStatus, void*) {
    static TimePoint quiet_until;
    if (monotonic_now() < quiet_until) return;
    quiet_until = monotonic_now() + min_warning_interval;
    log::warning("NATS reports: " + last_error(connection));
}

void require(natsStatus status, const std::string& failure = "cannot set up the NATS client") {
    if (status != NATS_OK) throw std::runtime_error{failure + ": " + explain(status)};
}

void set_credentials(natsOptions* options, const Server& server, const std::string& file) {
    if (!server.user.empty())
        require(natsOptions_SetUserInfo(options, server.user.c_str(), server.password.c_str()));
    if (!server.token.empty()) require(natsOptions_SetToken(options, server.token.c_str()));
    if (file.empty()) return;
    // The library reads the file at each connect, and so picks up renewed credentials.
    if (std::ifstream{file}.peek() == EOF)
        throw std::runtime_error{"the NATS credentials file " + file + " is missing, unreadable or empty"};
    require(natsOptions_SetUserCredentialsFromFiles(options, file.c_str(), nullptr));
}

}  // namespace

Endpoint::Endpoint(const Server& server, const NatsOptions& settings) : address(server.address) {
    natsOptions* raw = nullptr;
    require(natsOptions_Create(&raw));
    options.reset(raw);

    // The URL holds no secret, so the library cannot quote a secret in an error.
    require(natsOptions_SetURL(raw, ("nats://" + address).c_str()));
    set_credentials(raw, server, settings.credentials_file);
    if (server.needs_tls || !settings.ca_file.empty()) require(natsOptions_SetSecure(raw, true));
    if (!settings.ca_file.empty())
        require(natsOptions_LoadCATrustedCertificates(raw, settings.ca_file.c_str()),
                "cannot read the NATS CA file " + settings.ca_file);

    require(natsOptions_SetName(raw, "tickwire"));
    // The library's own reconnecting replays stale messages, and gives up when it is refused twice.
    require(natsOptions_SetAllowReconnect(raw, false));
    // One thread then serves every subscription, which also keeps the order across subjects.
    require(natsOptions_UseGlobalMessageDelivery(raw, true));
    require(natsOptions_SetSendAsap(raw, true));
    require(natsOptions_SetTimeout(raw, timeout_ms(connect_timeout)));
    require(natsOptions_SetWriteDeadline(raw, timeout_ms(write_timeout)));
    require(natsOptions_SetPingInterval(raw, timeout_ms(ping_interval)));
    require(natsOptions_SetMaxPingsOut(raw, max_unanswered_pings));
    require(natsOptions_SetErrorHandler(raw, handle_async_error, nullptr));
}

Session::Session(const Endpoint& endpoint, Listener listener)
    : listener_id_(Listeners::instance().add(std::move(listener))) {
    natsOptions_SetClosedCB(endpoint.options.get(), handle_closed, listener_id_);
    natsConnection* raw = nullptr;
    const natsStatus status = natsConnection_Connect(&raw, endpoint.options.get());
    connection_.reset(raw);
    if (status == NATS_OK) return;

    Listeners::instance().remove(listener_id_);
    if (status == NATS_NO_SERVER) throw std::runtime_error{"no server answers there"};
    if (status == NATS_CONNECTION_AUTH_FAILED)
        throw std::runtime_error{"authorization failed: the credentials are missing, wrong or expired"};
    throw std::runtime_error{explain(status)};
}

void Session::subscribe(const std::string& subject) {
    natsSubscription* raw = nullptr;
    close_if_broken(natsConnection_Subscribe(&raw, handle(), subject.c_str(), handle_message, listener_id_));
    subscriptions_[subject].reset(raw);
}

bool Session::publish(const std::string& subject, std::string_view payload) {
    const void* const bytes = payload.data();
    const natsStatus status =
        natsConnection_Publish(handle(), subject.c_str(), bytes, static_cast<int>(payload.size()));
    close_if_broken(status);
    return status == NATS_OK;
}

void Session::close() {
    Listeners::instance().remove(listener_id_);
    natsConnection_Close(handle());
    subscriptions_.clear();
}

std::string Session::why_closed() const {
    return write_failure_ == NATS_OK ? last_error(handle()) : natsStatus_GetText(write_failure_);
}

std::size_t Session::max_payload_bytes() const {
    return static_cast<std::size_t>(natsConnection_GetMaxPayload(handle()));
}

void Session::close_if_broken(natsStatus status) {
    if (status == NATS_OK || status == NATS_MAX_PAYLOAD || status == NATS_INVALID_SUBJECT || is_closed())
        return;
    // Part of a message may have been written.
    write_failure_ = status;
    natsConnection_Close(handle());
}

}  // namespace tickwire::nats
