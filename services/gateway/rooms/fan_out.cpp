#include "services/gateway/rooms/fan_out.hpp"

#include "proto/model/member.hpp"
#include "services/gateway/snapshots/first_release.hpp"

#include <utility>

namespace tickwire {
namespace {

MemberKey key_of(const v1::Publication::Seat& seat) {
    return {seat.gateway(), seat.connection()};
}

const v1::Dismissal* dismissal_in(const v1::Publication& publication, const v1::Publication::Seat* seat) {
    if (seat != nullptr && seat->has_dismissal()) return &seat->dismissal();
    return publication.has_dismissal() ? &publication.dismissal() : nullptr;
}

EventLog::Reader reader_of(const ClientConnection& client) {
    return {client.player, client.viewer.viewpoint().groups};
}

}  // namespace

void send_to(ClientConnection& client, const std::array<std::string_view, 2>& parts, GatewayStats& counters,
             TimePoint now) {
    client.peer->send(parts);
    client.last_sent = now;
    const std::size_t bytes = parts[0].size() + parts[1].size();
    counters.bytes_sent += bytes;
    client.sent_bytes.add(bytes);
}

Closure from_proto(const v1::Dismissal& dismissal) {
    return {static_cast<CloseCode>(dismissal.code()), dismissal.reason()};
}

bool FanOut::advance(const v1::Publication& publication, const Clients& clients) {
    if (!coder_ || coder_->room().state.is_governed() != publication.is_governed()) {
        if (!publication.is_whole()) return false;
        for (const auto& [id, client] : clients) {
            client->viewer.forget_chunks();
            client->needs_keyframe = true;
        }
        coder_.emplace(room_.schema, room_.rates, publication.is_governed(), counters_);
    }
    return coder_->advance(publication, is_at_rest_);
}

FanOut::Outcome FanOut::send(v1::Publication& publication, bool has_all_events, const Clients& clients,
                             TimePoint now) {
    Outcome outcome;
    // The seats are sorted by member, so this gateway's seats are in the order of its clients.
    auto next = publication.mutable_seats()->begin();
    const auto end = publication.mutable_seats()->end();
    for (const auto& [id, client] : clients) {
        const MemberKey key{gateway_id_, id};
        while (next != end && key_of(*next) < key) ++next;
        v1::Publication::Seat* seat = next != end && key_of(*next) == key ? &*next : nullptr;
        // Also for a client whose Admission is still on its way, since sight comes as changes.
        client->viewer.handle_seat(seat, client->player);

        // A publication that is older than a player's admission has no seat for the player.
        const bool is_seated = seat != nullptr && seat->has_personal();
        if (client->phase != ClientConnection::Phase::admitted || is_seated != (client->player != 0)) {
            client->needs_keyframe = true;
            client->viewer.forget_chunks();
        } else if (publication.is_governed() && is_of_first_release(client->join)) {
            outcome.outdated.push_back(client);
        } else if (client->event_cursor > events_.last() || events_.covers(client->event_cursor)) {
            const v1::Dismissal* dismissal = has_all_events ? dismissal_in(publication, seat) : nullptr;
            serve(*client, seat, dismissal != nullptr, now);
            if (dismissal != nullptr) outcome.dismissed.emplace_back(client, from_proto(*dismissal));
        } else {
            outcome.lagging.push_back(client);
        }
        outcome.wants_snapshots =
            outcome.wants_snapshots || client->needs_keyframe || !client->activity.is_at_rest();
    }
    is_at_rest_ = !outcome.wants_snapshots;
    return outcome;
}

void FanOut::serve(ClientConnection& client, v1::Publication::Seat* seat, bool is_last, TimePoint now) {
    const RoomReplica& room = coder_->room();
    const bool is_old = is_of_first_release(client.join);
    const bool is_plain = client.join.plain_states();
    v1::Personal* personal = client.player != 0 ? seat->mutable_personal() : nullptr;
    const bool sees_change = client.viewer.update(room, !is_old && !is_plain, scratch_);
    // A missed publication may have had news for a player.
    const bool has_news = personal != nullptr && (seat->has_news() || !room.state.is_contiguous());
    if (has_events_for(client) || sees_change || has_news || client.needs_keyframe || is_old || is_plain)
        client.activity.handle_change(frame(), room_.rates);

    const bool confirms = personal != nullptr && personal->last_input() != client.last_input &&
                          confirms_inputs(frame(), room_.rates);
    if (client.activity.is_at_rest() && !confirms) {
        client.last_progress = now;
        return;
    }
    if (personal != nullptr && (is_old || is_plain))
        add_owner_only_values(room, client.player, *personal, scratch_);
    send_snapshot(client, personal, is_last, now);
}

bool FanOut::has_events_for(ClientConnection& client) const {
    if (client.event_cursor >= events_.last()) return false;
    if (events_.has_any_after(client.event_cursor, reader_of(client))) return true;
    client.event_cursor = events_.last();
    return false;
}

void FanOut::send_snapshot(ClientConnection& client, v1::Personal* personal, bool is_last, TimePoint now) {
    // A client of plain states need not ack. If it does not, only its socket holds it back.
    const bool is_plain = client.join.plain_states();
    const bool is_paced = !is_plain || client.window.has_acknowledgements();
    const bool is_behind = !is_last && (client.peer->is_backed_up() ||
                                        (is_paced && !client.window.is_open(room_.rates.send_interval())));
    const bool is_whole = is_plain || client.needs_keyframe;
    const auto skip = [&] {
        client.needs_keyframe = true;
        ++counters_.snapshots_skipped;
    };
    if (is_behind && is_whole) return skip();
    const bool is_delta = !is_whole && coder_->has_base();
    const PackedChunks* packed =
        is_delta && !is_of_first_release(client.join) ? &coder_->packed_for(client.viewer) : nullptr;
    const std::string_view shared = packed != nullptr ? packed->bytes
                                    : is_plain        ? coder_->plain()
                                                      : coder_->snapshot_for(client.viewer, is_delta);
    if (is_behind && !client.window.can_overdraw(shared.size())) return skip();

    client.activity.handle_snapshot(frame());
    // Events can wait in the log, where they take no room in the socket's queue.
    const bool has_events = !is_behind && client.event_cursor < events_.last();
    write_personal(client, packed != nullptr ? nullptr : personal, has_events);
    // Protobuf merges concatenated messages, so the parts parse as one.
    if (packed != nullptr) {
        packer_.append_head(*packed, personal, client.sent_row, personal_bytes_);
        send_to(client, {personal_bytes_, shared}, counters_, now);
    } else {
        client.sent_row.clear();
        send_to(client, {shared, personal_bytes_}, counters_, now);
    }
    client.needs_keyframe = false;
    client.last_input = personal != nullptr ? personal->last_input() : 0;
    client.window.handle_sent(now);
    const std::size_t bytes = shared.size() + personal_bytes_.size();
    is_whole ? client.window.handle_keyframe(shared.size()) : client.window.handle_delta(bytes, is_behind);
    if (!is_behind) client.last_progress = now;
    ++counters_.snapshots_sent;
}

void FanOut::write_personal(ClientConnection& client, v1::Personal* personal, bool has_events) {
    personal_bytes_.clear();
    personal_bytes_ += std::exchange(client.missed_events, {});
    if (has_events) {
        client.last_event += events_.read_after(client.event_cursor, reader_of(client), personal_bytes_);
        client.event_cursor = events_.last();
    }

    // A keyframe may be the first snapshot since a resume, when the client's number is older than ours.
    const bool sends_last_event = has_events || client.needs_keyframe;
    if (personal == nullptr && !sends_last_event && !client.activity.is_at_rest()) return;
    v1::Snapshot& snapshot = *personal_message_.mutable_snapshot();
    snapshot.set_last_event(sends_last_event ? client.last_event : 0);
    snapshot.set_at_rest(client.activity.is_at_rest());
    // Only borrowed, since moving it out of the publication's arena would copy it.
    snapshot.unsafe_arena_set_allocated_personal(personal);
    personal_message_.AppendToString(&personal_bytes_);
    snapshot.unsafe_arena_release_personal();
}

}  // namespace tickwire
