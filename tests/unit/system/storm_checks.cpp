// The part of Storm that judges what the clients saw, and what the servers have left behind.

#include "proto/codec/quantize.hpp"
#include "proto/model/ground.hpp"
#include "tests/unit/system/intrigue.hpp"
#include "tests/unit/system/storm.hpp"

#include <algorithm>

namespace tickwire::testing {
namespace {

using namespace std::chrono_literals;

/// Enough for a gateway to give up on a socket that has gone silent, and for its seat to expire.
constexpr Duration time_to_heal = 50s;

bool is_joined(VirtualClient& client) {
    return client.core().state() == ConnectionState::joined;
}

}  // namespace

void Storm::listen(Guest& guest, const Scene& scene) {
    guest.hearer.hear(guest.client.core(), ledger_.complaints);
    const ClientCore& core = guest.client.core();
    if (is_joined(guest.client) && !std::exchange(guest.has_drawn, true) && !was_kicked(guest) &&
        (scene.room.get(Ledger::room_name) != guest.room ||
         (core.room()->player != 0 && scene.find(core.avatar()) == nullptr)))
        ledger_.complaints.emplace_back("a first scene was not whole");
    if (scene.events_lost) {
        guest.heard = 0;
        if (++guest.losses > guest.epochs_left())
            ledger_.complaints.emplace_back("events were lost within an epoch");
    }
    for (const Record& event : scene.events) {
        const int last = std::exchange(guest.heard, event.get(number));
        if (last != 0 && guest.heard != last + 1) {
            ledger_.complaints.push_back("the room's note " + std::to_string(guest.heard) + " came after " +
                                         std::to_string(last));
        }
    }
}

void Storm::expect_eventually(const std::function<void()>& find_faults) {
    const TimePoint deadline = match_.now() + time_to_heal;
    do {
        match_.run_for(1s);
        faults_.clear();
        find_faults();
    } while (!faults_.empty() && match_.now() < deadline);
    tell("checked");
    ledger_.complaints.insert(ledger_.complaints.end(), faults_.begin(), faults_.end());
}

void Storm::compare_with_the_server() {
    std::map<std::string, std::set<PlayerId>> seats;
    survivors_ = hosted_survivors_ = 0;
    for (Guest& guest : guests_) {
        const ClientCore& core = guest.client.core();
        if (core.state() == ConnectionState::closed) {
            if (!may_be_closed(guest, core.closure().code))
                faults_.push_back("a client was closed: " + core.closure().reason);
            continue;
        }
        const auto has_name = [&](const auto* room) {
            return room->world.room().get(Ledger::room_name) == guest.room;
        };
        if (!is_joined(guest.client) || guest.client.socket().is_severed ||
            std::ranges::count_if(ledger_.rooms, has_name) != 1) {
            faults_.push_back("a client is not in " + guest.room + ", or that does not run exactly once");
            continue;
        }
        ++survivors_;
        if (is_hosted(guest.room)) ++hosted_survivors_;
        compare(guest, (*std::ranges::find_if(ledger_.rooms, has_name))->world);
        if (core.room()->player != 0 && !seats[guest.room].insert(core.room()->player).second)
            faults_.emplace_back("two clients have one seat");
    }
    for (const Ledger::OpenRoom* room : ledger_.rooms) {
        if (room->players != seats[room->world.room().get(Ledger::room_name)])
            faults_.emplace_back("a room's seats are not those of its clients");
    }
    compare_lists();
}

void Storm::compare_lists() {
    std::vector<RoomListing> expected;
    for (const Ledger::OpenRoom* room : ledger_.rooms) {
        if (room->world.room().get(Ledger::room_name) != "large") continue;
        const GameDefinition game = ledger_.definition();
        expected.push_back(
            {game.name, "large", room->players.size(), game.capacity, false, {{"name", "large"}}});
    }
    for (const std::size_t index : gateways_) {
        if (match_.gateway(index).rooms() != expected) faults_.emplace_back("a gateway's list is wrong");
    }
}

bool Storm::was_kicked(const Guest& guest) const {
    const RoomInfo* room = guest.client.core().room();
    return guest.room == "large" && (room != nullptr ? kicked_.contains(room->player) : !kicked_.empty());
}

bool Storm::may_be_closed(const Guest& guest, CloseCode code) const {
    if (code == CloseCode::normal || code == CloseCode::seat_expired || is_temporary(code)) return true;
    if (code == CloseCode::room_not_found) return guest.must_exist;
    if (code == CloseCode::replaced) return guest.was_reloaded;
    if (code == CloseCode::kicked) return was_kicked(guest);
    // A new gateway may hear a simulation before it hears a host, or a host before a simulation.
    if (code == CloseCode::unknown_game) return gateways_made_ > gateways_.size();
    return code == CloseCode::room_closed && is_hosted(guest.room) && hosts_->has_lost_a_host();
}

void Storm::compare(Guest& guest, const World& world) {
    const Scene& scene = guest.client.scene();
    if (scene.room != world.room())
        faults_.emplace_back("a client has other room properties than the server");
    if (!guest.hearer.agrees_with(scene))
        faults_.emplace_back("a client's listeners disagree with its scene");
    if (guest.heard != 0 && guest.heard != world.room().get(score))
        faults_.emplace_back("a client has not heard the room's last note");

    const auto avatar = world.entities().find(guest.client.core().avatar());
    const bool has_avatar = avatar != world.entities().end();
    if (has_avatar && guest.said > guest.note_base() && avatar->second.get(health) != guest.said) {
        faults_.emplace_back("the room has not heard a player's last note");
    }
    const Vec2 place = has_avatar ? as_received(avatar->second).get(position) : Vec2{};
    std::size_t drawn_count = 0;
    for (const auto& [id, entity] : world.entities()) {
        const Record expected = as_received(entity);
        const double distance = ledger_.view_radius > 0 ? length(expected.get(position) - place) : 0;
        const Record* drawn = scene.find(id);
        drawn_count += drawn != nullptr ? 1 : 0;
        if (!intrigue::is_shown(world, guest.client.core().room()->player, entity)) {
            if (drawn != nullptr) faults_.push_back("a client shows the secret entity " + std::to_string(id));
            continue;
        }
        if (drawn != nullptr
                ? as_received(*drawn) != expected || distance > ledger_.view_radius * view_hysteresis
                : distance <= ledger_.view_radius) {
            faults_.push_back("a client does not show entity " + std::to_string(id) +
                              " as the server has it");
        }
    }
    if (drawn_count != scene.entities.size()) faults_.emplace_back("a client shows an entity that is gone");
}

void Storm::look_for_unanswered_requests() {
    const auto is_takeover = [](const std::string& notice) {
        return notice.find("taken over") != std::string::npos;
    };
    const bool has_moved = std::ranges::any_of(match_.notices(), is_takeover);
    for (Guest& guest : guests_) {
        guest.asker.check_outcomes(guest.client.core(), has_moved || guest.epochs_left() > 0,
                                   ledger_.complaints);
        if (guest.asker.is_waiting()) faults_.emplace_back("a request has no outcome");
    }
}

void Storm::look_for_leaks() {
    if (!ledger_.rooms.empty()) faults_.emplace_back("a room is left");
    if (match_.bus().subscription_count() != idle_subscriptions_)
        faults_.emplace_back("a subscription is left");
    for (const std::size_t index : gateways_) {
        if (match_.gateway(index).stats().connections != 0) faults_.emplace_back("a connection is left");
        if (match_.gateway(index).directory().catalog().size() != 0)
            faults_.emplace_back("a listing is left");
    }
}

}  // namespace tickwire::testing
