#include "services/simulation/driver/driver.hpp"

#include "proto/codec/protocol.hpp"
#include "proto/mapping/mapping.hpp"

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

Driver::Driver(const GameDefinition& definition, Rates rates, SimulationStats& counters)
    : definition_(definition),
      rates_(rates),
      counters_(counters),
      neutral_input_{as_received(Record{definition.schema.input})} {}

void Driver::admit(MemberKey member, const v1::Join& join, const TextMap& claims) {
    JoinRequest request;
    for (const auto& option : join.options()) request.options.emplace(option.first, option.second);
    request.claims = claims;
    request.is_spectator = join.spectator();
    request.answer_ = [this, member, claims](const TextMap& options, std::optional<std::string> refusal) {
        commands().emplace_back(command::Answer{member, options, claims, std::move(refusal)});
    };
    game().admit(std::move(request));
}

void Driver::join(PlayerId id, TextMap options, TextMap claims) {
    Seat seat{{.id = id, .options = std::move(options), .claims = std::move(claims)}, InputQueue{rates_}};
    game().join(seats_.emplace(id, std::move(seat)).first->second.player);
}

void Driver::set_connected(PlayerId id, bool is_connected) {
    seats_.at(id).player.is_connected = is_connected;
}

void Driver::leave(PlayerId id) {
    deliver_events(seats_.at(id), limits::events_per_message);
    game().leave(seats_.at(id).player);
    seats_.erase(id);
}

void Driver::leave_all() {
    while (!seats_.empty()) leave(seats_.begin()->first);
}

void Driver::handle_inputs(PlayerId id, const v1::Inputs& inputs) {
    InputQueue& queue = seats_.at(id).inputs;
    std::uint64_t number = inputs.first();
    for (const v1::Input& input : inputs.items()) {
        std::optional<Record> values = read(schema().input, input.values());
        counters_.inputs_refused += values ? queue.push(number, {*std::move(values), seen_at(input)}) : 1;
        ++number;
    }
}

void Driver::handle_events(PlayerId id, const v1::Events& events) {
    Seat& seat = seats_.at(id);
    std::uint64_t number = events.first();
    for (const v1::Event& event : events.items()) {
        if (number++ != seat.last_event_handled + seat.events.size() + 1) continue;
        if (seat.events.size() == limits::unconfirmed_events) return;
        seat.events.push_back(event.kind() < schema().events.size()
                                  ? read(schema().events[event.kind()], event.values())
                                  : std::nullopt);
        if (!seat.events.back()) ++counters_.inputs_refused;
    }
}

void Driver::step(Frame frame) {
    for (auto& [id, seat] : seats_) {
        deliver_events(seat, definition_.events_per_tick);
        const InputQueue::Turn turn = seat.inputs.tick();
        for (int i = 0; i < turn.inputs; ++i) apply(seat.player, seat.inputs.pop(), frame);
        if (turn.is_idle) apply(seat.player, neutral_input_, frame);
    }
    game().tick();
}

void Driver::Seat::write_progress(v1::Personal& personal) {
    personal.set_last_input(inputs.last_consumed());
    personal.set_spare_inputs(static_cast<std::uint32_t>(inputs.take_least_spare()));
    personal.set_last_event_handled(last_event_handled);
}

void Driver::deliver_events(Seat& seat, std::size_t most) {
    for (; most > 0 && !seat.events.empty(); --most, ++seat.last_event_handled, seat.events.pop_front()) {
        if (seat.events.front()) game().handle_event(seat.player, *seat.events.front());
    }
}

void Driver::apply(Player& player, const InputQueue::Input& input, Frame frame) {
    const FrameTime present{frame};
    player.seen = std::min(input.seen.value_or(present), present);
    game().apply_input(player, input.values);
}

}  // namespace tickwire
