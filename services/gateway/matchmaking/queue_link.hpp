#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/channel.hpp"
#include "services/gateway/peer.hpp"

#include <tickwire/v1/queue.pb.h>

#include <map>
#include <set>

namespace tickwire {

/// A gateway's session with the matcher of one game. When the session breaks or the matcher changes, it
/// announces its waiting players again.
class QueueLink {
public:
    struct Context {
        Bus& bus;
        std::uint64_t gateway = 0;
        std::uint64_t last_session = 0;
    };

    /// The context must outlive this.
    QueueLink(Context& context, std::string game);

    /// These two are sent by `flush`.
    void enter(v1::QueueRequest request, TimePoint now);
    void leave(ConnectionId connection, const v1::QueueRequest::Leave& how);

    [[nodiscard]] std::vector<v1::QueueReply> receive(const v1::Parcel& parcel, TimePoint now);
    /// `matcher` is the simulation to turn to, or 0 if there is none. Call it several times a second.
    void flush(std::uint64_t matcher, TimePoint now);

    [[nodiscard]] bool is_finished() const { return entries_.empty() && channel_.is_idle(); }

private:
    void start_session();
    void announce();

    Context& context_;
    std::string game_;
    std::uint64_t matcher_ = 0;
    Channel channel_;
    TimePoint next_keepalive_{};
    std::map<ConnectionId, v1::QueueRequest> entries_;
    /// The entries that this session has yet to send.
    std::set<ConnectionId> unannounced_;
};

}  // namespace tickwire
