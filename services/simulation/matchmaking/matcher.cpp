#include "services/simulation/matchmaking/matcher.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/bus/subjects.hpp"
#include "services/runtime/beat.hpp"

#include <algorithm>

namespace tickwire {
namespace {

Duration age_of(const v1::QueueRequest::Enter& request, const v1::QueuePacket& packet) {
    // Unsigned, so that no pair of numbers overflows.
    const auto age =
        static_cast<std::uint64_t>(packet.sent_at()) - static_cast<std::uint64_t>(request.entered_at());
    return Duration{std::min<std::uint64_t>(age, Duration{std::chrono::days{1}}.count())};
}

}  // namespace

Matcher::Matcher(Bus& bus, Store& store, const FailureDetector& detector,
                 std::span<const GameDefinition> games, const SimulationOptions& options)
    : bus_(bus),
      detector_(detector),
      packets_(
          bus.subscribe(subjects::to_matcher(options.id), std::bind_front(&Matcher::handle_packet, this))) {
    for (const GameDefinition& game : games) {
        std::list<Queue>& queues = queues_[game.name];
        for (const QueueDefinition& queue : game.queues)
            queues.emplace_back(game.name, queue, store, options,
                                std::bind_front(&Matcher::reply, this, game.name));
    }
}

void Matcher::handle_answer(const std::string& game, const v1::QueueAnswer& answer, TimePoint now) {
    if (Queue* queue = find_queue(game, answer.queue())) queue->handle_answer(answer, now);
}

void Matcher::stop(TimePoint now) {
    packets_.reset();
    while (!sessions_.empty()) drop(sessions_.begin(), now);
}

void Matcher::advance(TimePoint now) {
    if (now < deadline()) return;
    if (now >= next_round_) {
        next_round_ = next_beat(now, Queue::round_interval);
        for (auto next = sessions_.begin(); next != sessions_.end();) {
            const auto entry = next++;
            const Session& session = entry->second;
            if (now - session.last_heard >= session_timeout || session.channel.is_broken(now))
                drop(entry, now);
        }
        for (auto& [game, queues] : queues_) {
            for (Queue& queue : queues) queue.run_round(now);
        }
    }
    has_replies_ = false;
    for (auto& [address, session] : sessions_) {
        while (session.channel.is_due(now)) {
            v1::QueuePacket packet;
            packet.set_game(address.first);
            session.channel.write(*packet.mutable_parcel(), now);
            bus_.publish(subjects::from_matchers(address.second), packet.SerializeAsString());
        }
    }
}

TimePoint Matcher::deadline() const {
    if (sessions_.empty()) return TimePoint::max();
    return has_replies_ ? TimePoint{} : next_round_;
}

void Matcher::handle_packet(std::string_view payload, TimePoint now) {
    auto packet = parse<v1::QueuePacket>(payload);
    // After a long pause, the packets that have piled up are about players who may be playing by now.
    if (!packet || !queues_.contains(packet->game()) || !detector_.is_connected(now)) return;
    v1::Parcel& parcel = *packet->mutable_parcel();
    const std::pair address{packet->game(), parcel.gateway()};
    auto entry = sessions_.find(address);
    if (entry != sessions_.end() && parcel.session() < entry->second.channel.session()) return;
    if (entry == sessions_.end() || parcel.session() > entry->second.channel.session()) {
        if (parcel.first() != 1) {
            parcel.clear_items();
            parcel.set_is_unknown(true);
            return bus_.publish(subjects::from_matchers(parcel.gateway()), packet->SerializeAsString());
        }
        if (entry != sessions_.end()) drop(entry, now);
        entry = sessions_.emplace(address, Session{{parcel.gateway(), parcel.session()}, now}).first;
    }
    entry->second.last_heard = now;
    for (const std::string* item : entry->second.channel.receive(parcel, now)) {
        if (const auto request = parse<v1::QueueRequest>(*item)) handle_request(*packet, *request, now);
    }
}

void Matcher::handle_request(const v1::QueuePacket& packet, const v1::QueueRequest& request, TimePoint now) {
    const std::string& game = packet.game();
    const std::uint64_t gateway = packet.parcel().gateway();
    if (Queue* queue = find_queue(game, request.queue())) {
        if (!request.has_enter()) return queue->handle_leave(gateway, request, now);
        return queue->handle_enter(gateway, request, now - age_of(request.enter(), packet), now);
    }
    if (!request.has_enter()) return;
    std::string reason = "the game has no queue";
    if (!queues_.at(game).empty()) reason += " '" + request.queue() + "'; it has:";
    for (const Queue& queue : queues_.at(game)) reason += " " + queue.name();
    v1::QueueReply refusal;
    refusal.add_connections(request.connection());
    refusal.mutable_dismissal()->set_code(static_cast<std::uint32_t>(CloseCode::refused));
    refusal.mutable_dismissal()->set_reason(reason);
    reply(game, gateway, refusal);
}

void Matcher::reply(const std::string& game, std::uint64_t gateway, const v1::QueueReply& reply) {
    sessions_.at({game, gateway}).channel.send(reply.SerializeAsString());
    has_replies_ = true;
}

void Matcher::drop(Sessions::iterator session, TimePoint now) {
    const auto& [game, gateway] = session->first;
    for (Queue& queue : queues_.at(game)) queue.lose_gateway(gateway, now);
    sessions_.erase(session);
}

Queue* Matcher::find_queue(const std::string& game, const std::string& name) {
    std::list<Queue>& queues = queues_.at(game);
    const auto found = name.empty() ? queues.begin() : std::ranges::find(queues, name, &Queue::name);
    return found == queues.end() ? nullptr : &*found;
}

}  // namespace tickwire
