#include "services/gateway/matchmaking/queue_link.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/bus/subjects.hpp"

#include <utility>

namespace tickwire {
namespace {

constexpr Duration queue_keepalive_interval = std::chrono::milliseconds{400};
/// A full queue's claims and options, sent at once, could break the channel, and so each next one too.
constexpr std::size_t max_unacked_entry_bytes = Channel::max_unacked_bytes / 8;

}  // namespace

QueueLink::QueueLink(Context& context, std::string game)
    : context_(context), game_(std::move(game)), channel_(context.gateway, ++context.last_session) {}

void QueueLink::enter(v1::QueueRequest request, TimePoint now) {
    request.mutable_enter()->set_entered_at(now.time_since_epoch().count());
    const ConnectionId connection = request.connection();
    unannounced_.insert(connection);
    entries_[connection] = std::move(request);
}

void QueueLink::leave(ConnectionId connection, const v1::QueueRequest::Leave& how) {
    v1::QueueRequest request = std::move(entries_.extract(connection).mapped());
    unannounced_.erase(connection);
    *request.mutable_leave() = how;
    channel_.send(request.SerializeAsString());
}

std::vector<v1::QueueReply> QueueLink::receive(const v1::Parcel& parcel, TimePoint now) {
    std::vector<v1::QueueReply> replies;
    if (parcel.session() != channel_.session()) return replies;
    if (parcel.is_unknown()) {
        // If nothing was ever acked, the session's first packet was lost, and the channel will resend it.
        if (channel_.has_been_acked()) start_session();
        return replies;
    }
    for (const std::string* item : channel_.receive(parcel, now)) {
        if (auto reply = parse<v1::QueueReply>(*item)) replies.push_back(*std::move(reply));
    }
    return replies;
}

void QueueLink::flush(std::uint64_t matcher, TimePoint now) {
    if (std::exchange(matcher_, matcher) != matcher || matcher == 0 || channel_.is_broken(now))
        start_session();
    if (matcher == 0) return;
    announce();
    while (channel_.is_due(now) || now >= next_keepalive_) {
        next_keepalive_ = now + queue_keepalive_interval;
        v1::QueuePacket packet;
        packet.set_game(game_);
        packet.set_sent_at(now.time_since_epoch().count());
        channel_.write(*packet.mutable_parcel(), now);
        context_.bus.publish(subjects::to_matcher(matcher), packet.SerializeAsString());
    }
}

void QueueLink::start_session() {
    channel_ = Channel{context_.gateway, ++context_.last_session};
    if (matcher_ == 0) return;
    for (const auto& [connection, request] : entries_) unannounced_.insert(connection);
}

void QueueLink::announce() {
    while (!unannounced_.empty() && channel_.unacked_bytes() < max_unacked_entry_bytes)
        channel_.send(entries_.at(unannounced_.extract(unannounced_.begin()).value()).SerializeAsString());
}

}  // namespace tickwire
