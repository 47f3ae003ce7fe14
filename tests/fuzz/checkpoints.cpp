// The store holds anything for an arena, which a simulation then opens and ticks.

#include "examples/arena/arena.hpp"
#include "proto/mapping/mapping.hpp"
#include "services/simulation/checkpoint/seal.hpp"
#include "services/simulation/checkpoint/timer_coding.hpp"
#include "tests/fuzz/menagerie.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/traffic.hpp"

namespace tickwire::fuzz {
namespace {

using namespace std::chrono_literals;
using testing::Match;

const Store::Key room_key{.name = "arena.arena"};

/// The client once it draws the room, or null if it is turned away.
const ClientCore* visit(Match& match, const Schema& schema, bool is_spectator) {
    testing::VirtualClient& client = join(match, {.game = "arena", .spectator = is_spectator});
    client.on_draw = [&schema](const Scene& scene) { require_drawable(scene, schema); };
    const TimePoint limit = match.now() + 15s;
    while (client.core().state() != ConnectionState::closed && client.core().stats().snapshots < 3) {
        require(match.now() < limit, "a client gets snapshots or a refusal");
        match.run_for(100ms);
    }
    require(client.core().stats().resumes == 0, "a restored room keeps its clients");
    require(client.core().stats().keyframes_requested == 0, "a restored room's snapshots can be decoded");
    if (client.core().state() == ConnectionState::joined) return &client.core();
    const CloseCode code = client.core().closure().code;
    require(code == CloseCode::room_locked || code == CloseCode::room_full || code == CloseCode::room_closed,
            "a newcomer is turned away only by the room");
    return nullptr;
}

bool holds_newer_checkpoint(std::string_view value) {
    const auto lease = parse<v1::Lease>(value);
    return lease && lease->epoch() != 0 && std::cmp_less(lease->epoch(), limits::integer) &&
           sealed_version(lease->checkpoint()) > checkpoint_version;
}

void require_left_alone(Match& match, std::string_view value) {
    testing::VirtualClient& client = join(match, {.game = "arena"});
    match.run_for(3s);
    require(client.core().closure().code == CloseCode::unavailable, "a newer room is refused for now");
    require(match.store().entries.at(room_key).value == value, "a newer room is not written over");
}

/// Three parts, which a lease may name rightly or wrongly.
void store_parts(Match& match, std::string_view sealed) {
    const std::size_t size = sealed.size() / 3 + 1;
    for (const char* suffix : {"", ".1", ".2"}) {
        match.store().entries[{.name = room_key.name + ".parts.1.1" + suffix}] = {
            ++match.store().last_revision, std::string{sealed.substr(0, size)}};
        sealed.remove_prefix(std::min(size, sealed.size()));
    }
}

/// The lease, with the parts of `store_parts` in place of its checkpoint.
std::string naming_parts(v1::Lease lease) {
    v1::SealedCheckpoint reference;
    reference.set_version(2);
    reference.mutable_parts()->set_epoch(1);
    reference.mutable_parts()->set_serial(1);
    reference.mutable_parts()->set_count(3);
    lease.set_checkpoint(reference.SerializeAsString());
    return lease.SerializeAsString();
}

void open_stored(std::string_view input, std::string_view in_parts) {
    const GameDefinition game = arena::definition();
    Match match = brief_match(game);
    store_parts(match, in_parts);
    match.store().entries[room_key] = {++match.store().last_revision, std::string{input}};
    if (holds_newer_checkpoint(input)) return require_left_alone(match, input);

    // Every match makes the same tokens, so the first player gets the seat that a seed has saved.
    const ClientCore* returner = visit(match, game.schema, false);
    if (const ClientCore* newcomer = visit(match, game.schema, false)) {
        const PlayerId player = newcomer->room()->player;
        const bool has_company = returner != nullptr && returner->state() == ConnectionState::joined;
        require(player != 0 && !(has_company && player == returner->room()->player),
                "a newcomer gets an id of its own");
        return;
    }
    // The room may be locked or full, or its game may throw and close it. It then starts afresh.
    require(visit(match, game.schema, true) != nullptr || visit(match, game.schema, true) != nullptr,
            "nothing in the store keeps a room shut for good");
}

/// The input is a Checkpoint, which gets a valid seal and lease. An input of odd length is stored in parts.
void run_checkpoints(std::string_view input) {
    const auto checkpoint = parse<v1::Checkpoint>(input);
    if (!checkpoint) return;
    v1::Lease lease;
    lease.set_epoch(1);
    lease.set_next_entity(1000);
    lease.set_next_player(1000);
    // Only a room that was handed over has events. Any other is this simulation's own, after a failed claim.
    lease.set_owner(checkpoint->has_events() ? 0 : 1);
    lease.set_checkpoint(seal(*checkpoint));
    open_stored(input.size() % 2 == 0 ? lease.SerializeAsString() : naming_parts(lease), lease.checkpoint());
}

/// As a crash leaves it, and as a handover does.
Inputs played_leases() {
    Inputs inputs;
    for (const char* bots : {"0", "1"}) {
        Match match = brief_match(arena::definition());
        testing::VirtualClient& player = join(match, {.game = "arena", .join_options = {{"bots", bots}}});
        match.run_for(200ms);
        player.hold(Field<bool>{"fire"}, true);
        match.run_for(1500ms);
        inputs.push_back(match.store().entries.at(room_key).value);
        match.drain_simulation(0);
        match.run_for(500ms);
        inputs.push_back(match.store().entries.at(room_key).value);
    }
    return inputs;
}

Inputs lease_seeds() {
    Inputs inputs = played_leases();
    inputs.push_back(naming_parts(parse<v1::Lease>(inputs.front()).value()));
    return inputs;
}

void run_leases(std::string_view input) {
    static const std::string in_parts = parse<v1::Lease>(played_leases().front()).value().checkpoint();
    open_stored(input, in_parts);
}

/// Only UBSan can tell whether the arena's arithmetic stands these.
v1::Checkpoint with_extreme_numbers(v1::Checkpoint checkpoint, double extreme) {
    const auto spoil = [extreme](v1::Checkpoint::Table& table) {
        const Kind kind = from_proto(table.kind());
        for (const Kind::Slot& slot : kind.slots()) {
            if (slot.type == Type::integer && !slot.list)
                table.set_numbers(static_cast<int>(slot.offset), extreme);
        }
    };
    spoil(*checkpoint.mutable_game());
    spoil(*checkpoint.mutable_entities(0));
    return checkpoint;
}

/// The arena itself has no timers and no requests.
v1::Checkpoint with_calls(v1::Checkpoint checkpoint) {
    TimerQueue timers;
    timers.set(static_cast<Frame>(checkpoint.frame()) + 1,
               {"soon", filled(Record{menagerie(false).schema.events.front()}, 1)});
    save_timers(timers, checkpoint);
    checkpoint.mutable_seats(0)->add_unanswered_requests(1);
    return checkpoint;
}

Inputs checkpoint_seeds() {
    Inputs inputs;
    v1::Checkpoint checkpoint;
    for (const std::string& lease : played_leases()) {
        checkpoint = unseal(parse<v1::Lease>(lease).value().checkpoint());
        inputs.push_back(checkpoint.SerializeAsString());
    }
    inputs.push_back(with_calls(checkpoint).SerializeAsString());
    for (const double extreme : {-1e18, 1e18})
        inputs.push_back(with_extreme_numbers(checkpoint, extreme).SerializeAsString());
    return inputs;
}

}  // namespace

const Target leases{"leases", lease_seeds, run_leases};
const Target checkpoints{"checkpoints", checkpoint_seeds, run_checkpoints};

}  // namespace tickwire::fuzz
