#include "tests/unit/system/storm.hpp"

#include "proto/codec/quantize.hpp"
#include "proto/model/ground.hpp"
#include "tests/unit/system/intrigue.hpp"

#include <algorithm>

namespace tickwire::testing {
namespace {

using namespace std::chrono_literals;

constexpr int misfortunes = 24;
constexpr const char* hosted_game = "hosted";
/// Enough for a gateway to give up on a socket that has gone silent, and for its seat to expire.
constexpr Duration time_to_heal = 50s;

bool is_joined(VirtualClient& client) {
    return client.core().state() == ConnectionState::joined;
}

std::uint64_t epochs_left(VirtualClient& client) {
    const ClientStats stats = client.core().stats();
    return stats.rollbacks + stats.restarts + stats.rejoins;
}

/// Holds back each Join, as if the key of its token had to be fetched.
FindKey slow_keys(const Match& match) {
    return [&match](std::string_view, TimePoint since) {
        return match.now() - since < std::chrono::milliseconds{150} ? KeyStatus::pending : KeyStatus::settled;
    };
}

}  // namespace

int Storm::Guest::note_base() const {
    return (first_stride + static_cast<int>(epochs_left(client))) * Ledger::epoch_stride;
}

Storm::Storm(std::uint32_t seed)
    : random_(seed),
      ledger_{.saves = below(5) != 0,
              .is_persistent = seed % 5 < 2,
              .view_radius = below(2) == 0 ? 0 : 10.0,
              .has_secrets = seed % 2 == 0},
      match_(ledger_.definition(), {.seed = seed, .find_key = seed % 5 == 0 ? slow_keys(match_) : FindKey{}}),
      start_(match_.now()) {
    // A third of the storms have checkpoints of several parts.
    if (seed % 3 == 0) {
        match_.bus().max_payload_bytes = 16'000;
        ledger_.ballast_bytes = 40'000;
    }
    match_.add_simulation();
    simulations_.push_back(processes_made_++);
    match_.add_gateway();
    gateways_.push_back(gateways_made_++);
    // In half of them, hosts run one of the two rooms.
    if (seed % 4 < 2) {
        GameDefinition game = ledger_.definition();
        game.name = hosted_game;
        const Duration latency = up_to(40ms);
        hosts_.emplace(match_, std::move(game), Link{latency, latency / 3, seed});
        ++processes_made_;
    }
    match_.run_for(1s);
    idle_subscriptions_ = match_.bus().subscription_count();
}

std::vector<std::string> Storm::run() {
    std::vector actions{&Storm::join,
                        &Storm::join,
                        &Storm::reload,
                        &Storm::trouble_a_client,
                        &Storm::trouble_a_client,
                        &Storm::trouble_a_simulation,
                        &Storm::trouble_a_gateway,
                        &Storm::trouble_the_bus};
    if (hosts_) actions.push_back(&Storm::trouble_a_host);
    for (int i = 0; i < misfortunes; ++i) {
        (this->*actions.at(below(actions.size())))();
        play();
        match_.run_for(up_to(below(2) == 0 ? 100ms : 1500ms));
        for (const std::size_t index : gateways_) {
            if (std::ranges::count(match_.gateway(index).rooms(), "small", &RoomListing::name) > 0)
                ledger_.complaints.emplace_back("the unlisted room was listed");
        }
    }
    tell("calm");
    match_.bus().faults = {};
    for (Guest& guest : guests_) {
        if (guest.client.core().room() != nullptr && guest.client.core().room()->player != 0) {
            guest.client.hold(move, {});
            guest.client.hold(fire, false);
        }
    }
    match_.run_for(6s);
    ledger_.is_still = true;
    expect_eventually([this] { compare_with_the_server(); });

    expect_eventually([this] { look_for_unanswered_requests(); });

    tell("all leave");
    for (Guest& guest : guests_) guest.client.core().leave();
    expect_eventually([this] { look_for_leaks(); });
    for (const std::string& notice : match_.notices()) {
        if (notice.find("cannot be restored") != std::string::npos ||
            notice.find("cannot be read") != std::string::npos ||
            notice.find(" failed: ") != std::string::npos)
            ledger_.complaints.push_back(notice);
    }
    return ledger_.complaints;
}

std::size_t Storm::hosted_moves() const {
    return static_cast<std::size_t>(std::ranges::count_if(match_.notices(), [](const std::string& notice) {
        return notice.starts_with(std::string{"room "} + hosted_game) &&
               (notice.ends_with("continued") || notice.ends_with("rolled_back"));
    }));
}

std::size_t Storm::answers() const {
    std::size_t count = 0;
    for (const Guest& guest : guests_) count += guest.asker.answers();
    return count;
}

void Storm::join() {
    const std::string room = below(3) == 0 ? "small" : "large";
    ClientOptions options{.room = room, .spectator = below(4) == 0};
    if (below(4) == 0) options.join_options.push_back({"slow", ""});
    options.must_exist = guests_.size() % 5 == 4;
    tell("client " + std::to_string(guests_.size()) + " joins " + room +
         (options.spectator ? " to watch" : ""));
    add_guest(std::move(options));
}

void Storm::reload() {
    if (guests_.empty()) return;
    const std::size_t index = below(guests_.size());
    Guest& old = *std::next(guests_.begin(), static_cast<std::ptrdiff_t>(index));
    const std::string seat = old.client.core().seat();
    if (seat.empty() || old.client.core().room() == nullptr || std::exchange(old.was_reloaded, true)) return;
    const bool stays_open = below(3) == 0;
    tell("client " + std::to_string(guests_.size()) + " takes the seat of " + std::to_string(index) +
         (stays_open ? ", which stays open" : ""));
    if (!stays_open) old.client.core().suspend();
    add_guest({.room = old.room, .seat = seat}).first_stride = old.first_stride + 3 * misfortunes;
}

Storm::Guest& Storm::add_guest(ClientOptions options) {
    const std::string room = options.room;
    options.join_options.push_back({"room", room});
    if (is_hosted(room)) options.game = hosted_game;
    options.create = {{{"name", room}}};
    options.unlisted = room == "small";
    options.smoothing.method = Method::interpolate;
    options.rejoin = below(2) == 0;
    const Duration latency = up_to(100ms);
    Guest& guest = guests_.emplace_back(
        Guest{match_.join(options, {latency, latency / 3, static_cast<std::uint32_t>(random_())}), room});
    guest.must_exist = options.must_exist;
    guest.client.frames_per_second = 20;
    guest.client.on_draw = [this, &guest](const Scene& scene) { listen(guest, scene); };
    return guest;
}

void Storm::kick() {
    for (const Ledger::OpenRoom* room : ledger_.rooms) {
        if (room->players.empty() || room->world.room().get(Ledger::room_name) != "large") continue;
        tell("player " + std::to_string(*room->players.begin()) + " of large is kicked");
        kicked_.insert(*room->players.begin());
        room->world.kick(*room->players.begin(), "out");
    }
}

void Storm::trouble_a_client() {
    if (guests_.empty()) return;
    const std::size_t index = below(guests_.size());
    VirtualClient& client = std::next(guests_.begin(), static_cast<std::ptrdiff_t>(index))->client;
    const std::string who = "client " + std::to_string(index);
    switch (below(9)) {
        case 8: return kick();
        case 0: tell(who + " leaves"); return client.core().leave();
        case 1:
            tell(who + " is severed");
            client.socket().is_severed = true;
            return;
        case 2:
        case 3: tell(who + " stalls inward"); return client.socket().downlink.stall(up_to(3000ms));
        case 4: tell(who + " stalls outward"); return client.socket().uplink.stall(up_to(3000ms));
        default: tell(who + " is cut"); return client.cut(up_to(4000ms));
    }
}

void Storm::trouble_a_simulation() {
    std::size_t& slot = simulations_.at(below(simulations_.size()));
    const std::size_t index = slot;
    const std::string who = "simulation " + std::to_string(index);
    switch (below(5)) {
        case 0: tell(who + " stalls"); return match_.stall_simulation(up_to(4000ms), index);
        case 1:
            tell(who + " is isolated");
            match_.isolate_simulation(index, true);
            return later(up_to(4000ms), [this, index] { match_.isolate_simulation(index, false); });
        case 2:
            tell(who + " drains");
            match_.drain_simulation(index);
            later(5s, [this, index] { match_.crash_simulation(index); });
            break;
        default: tell(who + " crashes"); match_.crash_simulation(index);
    }
    match_.add_simulation(processes_made_ % 2 == 0 ? ledger_.rearranged() : ledger_.definition());
    slot = processes_made_++;
}

void Storm::trouble_a_host() {
    const std::size_t slot = below(HostFleet::size);
    VirtualSocket& socket = hosts_->host(slot).socket;
    const std::string who = "host " + std::to_string(slot);
    switch (below(7)) {
        case 0: tell(who + " stalls inward"); return socket.downlink.stall(up_to(4000ms));
        case 1: tell(who + " stalls outward"); return socket.uplink.stall(up_to(4000ms));
        case 2: tell(who + " is cut"); return socket.reset();
        case 3:
        case 4: tell(who + " drains"); return hosts_->deploy(slot);
        case 5:
            tell("the hosting stops");
            hosts_->stop_hosting();
            ++processes_made_;
            return;
        default:
            tell("the hosting crashes");
            hosts_->crash_hosting();
            ++processes_made_;
    }
}

void Storm::trouble_a_gateway() {
    std::size_t& slot = gateways_.at(below(gateways_.size()));
    const std::size_t index = slot;
    if (below(2) == 0) {
        tell("gateway " + std::to_string(index) + " is isolated");
        match_.isolate_gateway(index, true);
        return later(up_to(5000ms), [this, index] { match_.isolate_gateway(index, false); });
    }
    tell("gateway " + std::to_string(index) + " crashes");
    match_.crash_gateway(index);
    match_.add_gateway();
    slot = gateways_made_++;
}

void Storm::trouble_the_bus() {
    if (below(4) == 0) {
        const bool is_full = below(2) == 0;
        tell(is_full ? "the store is full" : "the store is slow");
        match_.store_limits() = {.write_time = up_to(300ms), .is_full = is_full};
        return later(up_to(4000ms), [this] { match_.store_limits() = {}; });
    }
    if (below(4) == 0) {
        tell("the bus is down");
        match_.bus().is_down = true;
        return later(up_to(3000ms), [this] { match_.bus().is_down = false; });
    }
    const double loss = 0.05 * static_cast<double>(below(6));
    tell("the bus loses " + std::to_string(loss));
    match_.bus().faults = {.loss = loss, .repeats = 0.1, .delay = up_to(150ms)};
}

void Storm::play() {
    for (Guest& guest : guests_) {
        ClientCore& core = guest.client.core();
        if (core.room() == nullptr || core.room()->player == 0) continue;
        guest.client.hold(move, {static_cast<double>(below(3)) - 1, static_cast<double>(below(3)) - 1});
        guest.client.hold(fire, guest.said % 3 == 0);
        guest.said = std::max(guest.said, guest.note_base());
        if (!core.send(note_of(guest.said + 1))) ++guest.said;
        if (guest.asker.ask(core, guest.said + 1, match_.now())) ++guest.said;
    }
}

void Storm::listen(Guest& guest, const Scene& scene) {
    guest.hearer.hear(guest.client.core(), ledger_.complaints);
    const ClientCore& core = guest.client.core();
    if (is_joined(guest.client) && !std::exchange(guest.has_drawn, true) && !was_kicked(guest) &&
        (scene.room.get(Ledger::room_name) != guest.room ||
         (core.room()->player != 0 && scene.find(core.avatar()) == nullptr)))
        ledger_.complaints.emplace_back("a first scene was not whole");
    if (scene.events_lost) {
        guest.heard = 0;
        if (++guest.losses > epochs_left(guest.client))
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
        guest.asker.check_outcomes(guest.client.core(), has_moved || epochs_left(guest.client) > 0,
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

void Storm::tell(const std::string& text) {
    for (; notices_told_ < match_.notices().size(); ++notices_told_)
        story_ += "    " + match_.notices()[notices_told_] + "\n";
    story_ += std::to_string(to_seconds(match_.now() - start_)) + " " + text + "\n";
}

void Storm::later(Duration delay, std::function<void()> action) {
    match_.agenda().at(match_.now() + delay, std::move(action));
}

Duration Storm::up_to(std::chrono::milliseconds most) {
    return std::chrono::milliseconds{below(static_cast<std::size_t>(most.count()) + 1)};
}

}  // namespace tickwire::testing
