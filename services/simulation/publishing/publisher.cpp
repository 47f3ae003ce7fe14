#include "services/simulation/publishing/publisher.hpp"

#include "proto/codec/protocol.hpp"
#include "proto/mapping/mapping.hpp"
#include "proto/mapping/transient.hpp"
#include "proto/model/detail.hpp"
#include "services/simulation/publishing/state_writer.hpp"

#include <algorithm>

namespace tickwire {

void Publisher::admit(MemberKey key, const Roster& roster, v1::Welcome welcome) {
    const Roster::Member& member = roster.members().at(key);
    to_proto(room_, welcome);
    welcome.set_player(member.player);
    welcome.set_capabilities(member.capabilities & capability::all);

    if (has_predicted_entities(room_.schema)) {
        welcome.set_first_entity(opening_.first_entity);
        welcome.set_seed(opening_.seed);
        *welcome.mutable_options() = settings_.options();
    }
    are_refusals_final_ = false;
    welcome.set_unlisted(settings_.unlisted());

    v1::Reply reply;
    v1::Admission& admission = *reply.mutable_admission();
    *admission.mutable_welcome() = std::move(welcome);
    *admission.mutable_settings() = settings_;
    events_.admit(member, roster.seat_of(member.player), admission);
    // The gateway would ask for the whole state, but its first client would wait a round trip longer.
    if (sessions_.note_admission(key.gateway)) wants_whole_ = true;
    sessions_.reply(key, std::move(reply));
}

void Publisher::dismiss(MemberKey key, const Closure& closure) {
    v1::Reply reply;
    to_proto(closure, *reply.mutable_dismissal());
    reply.mutable_dismissal()->set_is_final(are_refusals_final_);
    sessions_.reply(key, std::move(reply));
}

void Publisher::end_farewells(TimePoint now) {
    for (const auto& [key, closure] : farewells_.take_expired(now)) dismiss(key, closure);
}

void Publisher::add_event(const command::Send& send, const Players& players, Frame frame) {
    saturation_.inspect(send.event);
    v1::Event event;
    event.set_kind(static_cast<std::uint32_t>(index_of(send.event.kind(), room_.schema.events).value()));
    event.set_frame(static_cast<std::uint64_t>(frame));
    to_proto(send.event, *event.mutable_values());

    v1::LoggedEvent& logged =
        events_.add(send.group.empty() ? send.recipient : EventLog::a_group, std::move(event));
    if (send.group.empty()) return;
    logged.set_group(send.group);
    for (const auto& [id, entry] : players) {
        if (std::ranges::count(entry.player.groups, send.group) > 0) logged.add_members(id);
    }
}

void Publisher::handle(const v1::GatewayMessage& message, TimePoint now) {
    if (message.wants_whole_state()) wants_whole_ = true;
    if (!message.has_wants_events_after()) return;
    v1::RoomMessage repeated;
    events_.log().write_after(message.wants_events_after(), *repeated.mutable_events());
    sessions_.broadcast(repeated, now);
}

void Publisher::publish(Driver& driver, Players& players, Roster& roster,
                        const std::optional<Closure>& closure, TimePoint now) {
    // A gateway that has missed something could not ask a closed room for it.
    wants_whole_ = wants_whole_ || closure;
    Transient<v1::RoomMessage> message;
    v1::Publication& publication = *message->mutable_publication();
    const WorldState& state = driver.state();
    bool has_news =
        wants_whole_ || events_.has_unpublished() || sessions_.wants_snapshots() || !farewells_.is_empty();
    steering_.write(players, driver.state());
    driver.take_snapshot(players, [&](const ChangeLog::Changes& changes) {
        has_news = has_news || !changes.is_empty();
        saturation_.inspect(changes, state.world().room());
        wants_whole_ ? write_whole(room_.schema, state.log(), publication)
                     : write_changes(room_.schema, state.log(), changes, publication);
        write_endings(room_.schema, changes, state.world().frame(), publication);
    });
    has_news = write_seats(driver, players, roster, publication) || has_news;
    farewells_.write(state.world(), publication, now);

    const Frame frame = state.world().frame();
    if (has_news) activity_.handle_change(frame, room_.rates);
    const bool confirms = has_unconfirmed_input_ && confirms_inputs(frame, room_.rates);
    if (activity_.is_at_rest() && !confirms) return;
    activity_.handle_snapshot(frame);
    if (confirms) {
        for (auto& [key, member] : roster.members()) member.writer.handle_confirmation();
        has_unconfirmed_input_ = false;
    }

    wants_whole_ = false;
    publication.set_frame(static_cast<std::uint64_t>(frame));
    if (const auto base = std::exchange(published_, frame))
        publication.set_base(static_cast<std::uint64_t>(*base));
    publication.set_is_governed(driver.rules().has_can_see);
    publication.set_is_last(activity_.is_at_rest());
    events_.publish(roster, *message->mutable_events());
    if (closure) {
        to_proto(*closure, *publication.mutable_dismissal());
        message->clear_events();
        events_.log().write_after(0, *message->mutable_events());
        sessions_.send_last(*message, now);
    } else {
        sessions_.broadcast(*message, now);
    }
    // A room that owes a snapshot and sends none has stalled, and must not seem to be at rest.
    next_heartbeat_ = activity_.is_at_rest() ? next_rest_heartbeat(now) : TimePoint::max();
}

bool Publisher::is_at_rest() const {
    return activity_.is_at_rest() && !wants_whole_ && !has_unconfirmed_input_ && !events_.has_unpublished() &&
           !sessions_.wants_snapshots() && farewells_.is_empty();
}

void Publisher::advance(TimePoint now) {
    if (now < next_heartbeat_) return;
    v1::RoomMessage message;
    message.mutable_rest()->set_published(static_cast<std::uint64_t>(published_.value_or(0)));
    message.mutable_events()->set_after(events_.log().last());
    sessions_.send_heartbeat(message);
    next_heartbeat_ = next_rest_heartbeat(now);
}

bool Publisher::write_seats(Driver& driver, Players& players, Roster& roster, v1::Publication& publication) {
    const Rules rules = driver.rules();
    bool has_news = false;
    has_unconfirmed_input_ = false;
    for (auto& [key, member] : roster.members()) {
        if (member.player == 0 && member.groups.empty() && !member.sees_all) continue;
        // A client's first state must show what the game has done for its joining.
        if (member.player != 0 && !driver.is_in_snapshot(member.player)) continue;
        v1::Publication::Seat& seat = *publication.add_seats();
        seat.set_gateway(key.gateway);
        seat.set_connection(key.connection);
        if (member.player == 0) {
            add_groups(member.groups, seat);
            seat.set_sees_all(member.sees_all);
            continue;
        }
        Players::Entry& entry = players.at(member.player);
        driver.write_progress(entry, *seat.mutable_personal());
        seat.mutable_personal()->set_ignores_inputs(!rules.has_tick && !rules.has_apply_input);
        has_news |= member.writer.write(entry, driver.state(), rules.has_can_see, wants_whole_, seat);
        has_unconfirmed_input_ |= member.writer.has_unconfirmed_input();
    }
    return has_news;
}

}  // namespace tickwire
