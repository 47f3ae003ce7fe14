#include "services/simulation/game_runner.hpp"

#include "proto/codec/protocol.hpp"
#include "proto/mapping/mapping.hpp"
#include "services/simulation/backstage.hpp"

#include <tickwire/limits.hpp>

#include <stdexcept>
#include <utility>

namespace tickwire {
namespace {

std::optional<FrameTime> seen_at(const v1::Input& input) {
    if (input.seen() == 0) return std::nullopt;
    return FrameTime{static_cast<Frame>(input.seen() / seen_per_frame),
                     static_cast<double>(input.seen() % seen_per_frame) / seen_per_frame};
}

/// Empty unless the values fit the kind.
std::optional<Record> read(const Kind& kind, const v1::Values& values) {
    if (kind.blob_count() > 0 || values.blobs_size() > 0) return dequantize(kind, from_proto(values));
    // Most inputs are only numbers, which need neither a copy nor a check.
    if (std::cmp_not_equal(values.numbers_size(), kind.number_count())) return std::nullopt;
    Record record{kind};
    dequantize({values.numbers().data(), kind.number_count()}, record);
    return record;
}

}  // namespace

GameRunner::GameRunner(const GameDefinition& definition, Rates rates, SimulationStats& counters,
                       EntityId first_id, std::size_t max_entities)
    : schema_(definition.schema),
      events_per_tick_(definition.events_per_tick),
      counters_(counters),
      neutral_input_{as_received(Record{schema_.input})},
      world_(schema_, rates, definition.max_rewind) {
    world_.next_id_ = first_id;
    world_.backstage_->max_entities = max_entities;
    game_ = definition.create(world_);
    if (!game_) misuse("create returned no Game");
}

void GameRunner::admit(MemberKey member, const v1::Join& join, const TextMap& claims) {
    JoinRequest request;
    for (const auto& option : join.options()) request.options.emplace(option.first, option.second);
    request.claims = claims;
    request.is_spectator = join.spectator();
    request.answer_ = [this, member, claims](const TextMap& options, std::optional<std::string> refusal) {
        world_.backstage_->commands.emplace_back(
            command::Answer{member, options, claims, std::move(refusal)});
    };
    game_->admit(std::move(request));
}

void GameRunner::join(PlayerId id, TextMap options, TextMap claims) {
    Seat seat{{.id = id, .options = std::move(options), .claims = std::move(claims)},
              InputQueue{world_.rates()}};
    game_->join(seats_.emplace(id, std::move(seat)).first->second.player);
}

void GameRunner::leave(PlayerId id) {
    deliver_events(seats_.at(id), limits::events_per_message);
    game_->leave(seats_.at(id).player);
    seats_.erase(id);
}

void GameRunner::leave_all() {
    while (!seats_.empty()) leave(seats_.begin()->first);
}

void GameRunner::handle_inputs(PlayerId id, const v1::Inputs& inputs) {
    InputQueue& queue = seats_.at(id).inputs;
    std::uint64_t number = inputs.first();
    for (const v1::Input& input : inputs.items()) {
        std::optional<Record> values = read(schema_.input, input.values());
        counters_.inputs_refused += values ? queue.push(number, {*std::move(values), seen_at(input)}) : 1;
        ++number;
    }
}

void GameRunner::handle_events(PlayerId id, const v1::Events& events) {
    Seat& seat = seats_.at(id);
    std::uint64_t number = events.first();
    for (const v1::Event& event : events.items()) {
        if (number++ != seat.last_event_handled + seat.events.size() + 1) continue;
        if (seat.events.size() == limits::unconfirmed_events) return;
        seat.events.push_back(event.kind() < schema_.events.size()
                                  ? read(schema_.events[event.kind()], event.values())
                                  : std::nullopt);
        if (!seat.events.back()) ++counters_.inputs_refused;
    }
}

void GameRunner::tick(Frame frame) {
    world_.frame_ = frame;
    for (auto& [id, seat] : seats_) {
        deliver_events(seat, events_per_tick_);
        const InputQueue::Turn turn = seat.inputs.tick();
        for (int i = 0; i < turn.inputs; ++i) apply(seat.player, seat.inputs.pop());
        if (turn.is_idle) apply(seat.player, neutral_input_);
    }
    game_->tick();
    world_.backstage_->completed = frame;
}

bool GameRunner::has_commands() const {
    return !world_.backstage_->commands.empty();
}

std::vector<command::Any> GameRunner::take_commands() {
    return std::exchange(world_.backstage_->commands, {});
}

void GameRunner::take_snapshot(v1::State& state) {
    state.set_frame(static_cast<std::uint64_t>(world_.frame()));
    if (const auto error = check(world_.room())) throw std::runtime_error("the room's " + error->message);
    to_proto(world_.room(), *state.mutable_room());
    std::set<EntityId>& always_visible = world_.backstage_->always_visible;
    state.mutable_entities()->Reserve(static_cast<int>(world_.entities().size()));
    // Its storage serves one entity after another.
    Entity masked;
    for (const auto& [id, entity] : world_.entities()) {
        if (const auto error = check(entity)) {
            throw std::runtime_error("entity " + std::to_string(id) + ": " + error->message);
        }
        if (has_secrets(entity.kind())) {
            masked = entity;
            masked = without_secrets(std::move(masked));
            to_proto(schema_, masked, *state.add_entities());
        } else {
            to_proto(schema_, entity, *state.add_entities());
        }
        if (always_visible.contains(id)) state.mutable_entities()->rbegin()->set_always_visible(true);
    }
    std::erase_if(always_visible, [this](EntityId id) { return world_.find(id) == nullptr; });
    world_.backstage_->history.record(world_.frame(), world_.entities());
    std::erase_if(world_.backstage_->ownerships,
                  [this](auto held) { return world_.find(held.second) == nullptr; });
}

void GameRunner::write_personal(PlayerId id, v1::Personal& personal) {
    Seat& seat = seats_.at(id);
    personal.set_last_input(seat.inputs.last_settled());
    personal.set_spare_inputs(static_cast<std::uint32_t>(seat.inputs.take_least_spare()));
    personal.set_last_event_handled(seat.last_event_handled);
    if (const Entity* avatar = world_.find(seat.player.avatar)) {
        personal.set_avatar(avatar->id());
        to_proto(owned_part(*avatar), *personal.add_owned());
    }
    const auto& ownerships = world_.backstage_->ownerships;
    for (auto held = ownerships.lower_bound({id, 0}); held != ownerships.end() && held->first == id; ++held) {
        const Entity& entity = world_.at(held->second);
        if (entity.id() != seat.player.avatar && has_secrets(entity.kind())) {
            to_proto(owned_part(entity), *personal.add_owned());
        }
    }
}

void GameRunner::deliver_events(Seat& seat, std::size_t most) {
    for (; most > 0 && !seat.events.empty(); --most, ++seat.last_event_handled, seat.events.pop_front()) {
        if (seat.events.front()) game_->handle_event(seat.player, *seat.events.front());
    }
}

void GameRunner::apply(Player& player, const InputQueue::Input& input) {
    const FrameTime present{world_.frame()};
    player.seen = std::min(input.seen.value_or(present), present);
    game_->apply_input(player, input.values);
}

}  // namespace tickwire
