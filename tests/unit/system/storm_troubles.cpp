// The part of Storm that does harm.

#include "tests/unit/system/storm.hpp"

namespace tickwire::testing {

using namespace std::chrono_literals;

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

}  // namespace tickwire::testing
