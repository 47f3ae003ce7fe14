#pragma once

#include "services/gateway/gateway.hpp"

namespace tickwire {

namespace v1 {
class MadeMatch;
class QueueReply;
}  // namespace v1

/// The WebSockets at /queue. Each asks for a match, hears of its progress, and is told its room once the
/// seat there has been reserved.
class QueueClients final : public Service {
public:
    /// For each step: the client's request, the matcher's next word, and the client's closing.
    static constexpr Duration timeout = std::chrono::seconds{10};

    /// The gateway, whose options these are, must outlive this, and must not advance without it.
    QueueClients(Bus& bus, Gateway& gateway, const Gateway::Options& options);
    ~QueueClients() override;

    [[nodiscard]] ConnectionId handle_open(Peer& peer, TimePoint now) override;
    void handle_message(ConnectionId id, std::string_view message, TimePoint now) override;
    void handle_close(ConnectionId id, CloseCode code, TimePoint now) override;
    void close(ConnectionId id, const Closure& closure, TimePoint now) override;
    void close_all(const Closure& closure, TimePoint now) override;

    /// Call it every `Gateway::advance_interval`.
    void advance(TimePoint now);

    [[nodiscard]] std::size_t size() const { return clients_.size(); }

private:
    struct Client;
    struct Links;

    /// Each returns why the connection must close, if it must.
    [[nodiscard]] std::optional<Closure> attend(ConnectionId id, Client& client, TimePoint now);
    [[nodiscard]] std::optional<Closure> enter(ConnectionId id, Client& client, TimePoint now);

    void handle_packet(std::string_view payload, TimePoint now);
    void handle_reply(const std::string& game, const v1::QueueReply& reply, TimePoint now);
    void open_room(const std::string& game, const v1::MadeMatch& match, std::vector<ConnectionId> players,
                   TimePoint now);
    void flush(TimePoint now);
    /// Null if the connection is not known.
    Peer* forget(ConnectionId id, CloseCode code);
    [[nodiscard]] Client* find(ConnectionId id);

    Gateway& gateway_;
    VerifyToken verify_token_;
    FindKey find_key_;
    std::unique_ptr<Links> links_;
    ConnectionId last_connection_ = 0;
    std::map<ConnectionId, std::unique_ptr<Client>> clients_;
    std::unique_ptr<Bus::Subscription> packets_;
};

}  // namespace tickwire
