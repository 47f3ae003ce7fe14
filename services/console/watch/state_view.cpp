#include "services/console/watch/state_view.hpp"

#include "proto/codec/quantize.hpp"
#include "services/console/json.hpp"
#include "services/console/watch/value_text.hpp"

#include <numbers>

namespace tickwire {
namespace {

using boost::json::array;
using boost::json::object;
using WatchedState = RoomMirror::State;

constexpr std::size_t max_costs = 12;
/// More names would only cover each other.
constexpr std::size_t max_labelled_points = 64;
constexpr std::size_t max_map_label_bytes = 24;

/// The cells of a table share about 256 KiB.
std::size_t cell_bytes(std::size_t cells) {
    return std::clamp<std::size_t>(std::size_t{256} * 1024 / std::max<std::size_t>(cells, 1), 48, 4096);
}

array column_names(const Kind& kind) {
    array names;
    for (const Kind::Slot& slot : kind.slots()) names.emplace_back(slot.name);
    return names;
}

array cells_of(const Kind& kind, const Replica::Entity& entity, std::size_t max_bytes) {
    array cells;
    for (const Kind::Slot& slot : kind.slots())
        cells.push_back(json_text(value_text(slot, entity.row(), max_bytes)));
    return cells;
}

object room_properties(const WatchedState& state) {
    const Kind& kind = state.info.schema.room;
    const Replica::Entity* room = state.replica.find(0);
    if (room == nullptr) return {{"names", array{}}, {"values", array{}}};
    return {{"names", column_names(kind)},
            {"values", cells_of(kind, *room, cell_bytes(kind.slots().size()))}};
}

/// The schema must have a kind of entity.
std::size_t chosen_kind(const WatchedState& state, const std::string& name) {
    const std::vector<Kind>& kinds = state.info.schema.entities;
    const auto named = std::ranges::find(kinds, name, &Kind::name);
    if (named != kinds.end()) return static_cast<std::size_t>(named - kinds.begin());
    for (std::size_t index = 0; index < kinds.size(); ++index) {
        if (!state.meter->ids(index).empty()) return index;
    }
    return 0;
}

object entity_table(const WatchedState& state, const Selection& selection) {
    const std::size_t index = chosen_kind(state, selection.kind);
    const Kind& kind = state.info.schema.entities[index];
    const std::span<const EntityId> ids = state.meter->ids(index);
    const RowRange range{selection.entity_page, ids.size()};
    const std::size_t max_bytes = cell_bytes((range.end - range.first) * kind.slots().size());
    array rows;
    for (const EntityId id : ids.subspan(range.first, range.end - range.first)) {
        const Replica::Entity& entity = *state.replica.find(id);
        rows.push_back(object{
            {"id", id}, {"owner", entity.placement.owner}, {"cells", cells_of(kind, entity, max_bytes)}});
    }
    return {{"kind", kind.name()},
            {"columns", column_names(kind)},
            {"first", range.first},
            {"total", ids.size()},
            {"rows", std::move(rows)}};
}

/// One number of one property.
struct Coordinate {
    [[nodiscard]] double of(const Replica::Entity& entity) const {
        const std::int64_t number = entity.values[slot->offset + component];
        return slot->is_continuous() ? dequantize_number(*slot, number) : static_cast<double>(number);
    }

    const Kind::Slot* slot = nullptr;
    std::size_t component = 0;
};

/// The slot of one of the names if it passes the test, and otherwise null.
const Kind::Slot* named_slot(const Kind& kind, std::initializer_list<std::string_view> names,
                             const auto& test) {
    for (const std::string_view name : names) {
        if (const Kind::Slot* slot = kind.find(name); slot != nullptr && test(*slot)) return slot;
    }
    return nullptr;
}

const Kind::Slot* first_slot(const Kind& kind, const auto& test) {
    const auto found = std::ranges::find_if(kind.slots(), test);
    return found == kind.slots().end() ? nullptr : &*found;
}

/// Where a kind's entities are on the map: the view's position, or else the numbers x and y, or else the
/// first vector.
std::optional<std::pair<Coordinate, Coordinate>> map_axes(const Kind& kind, const View& view) {
    const auto is_vector = [](const Kind::Slot& slot) {
        return slot.type == Type::vec2 || slot.type == Type::vec3;
    };
    const auto is_number = [](const Kind::Slot& slot) {
        return !slot.list && (slot.type == Type::scalar || slot.type == Type::integer);
    };
    const Kind::Slot* vector = named_slot(kind, {view.position, "position", "pos"}, is_vector);
    const Kind::Slot* x = named_slot(kind, {"x", "position.x", "pos.x"}, is_number);
    const Kind::Slot* y = named_slot(kind, {"y", "position.y", "pos.y", "z"}, is_number);
    if (vector == nullptr && x != nullptr && y != nullptr) return std::pair{Coordinate{x}, Coordinate{y}};
    if (vector == nullptr) vector = first_slot(kind, is_vector);
    if (vector == nullptr) return std::nullopt;
    const bool has_height_between = vector->type == Type::vec3 && !view.z_up;
    return std::pair{Coordinate{vector}, Coordinate{vector, has_height_between ? 2U : 1U}};
}

/// Picks about one id in `stride`. It goes by the id alone, so the same entities stay on the map while others
/// come and go. The golden ratio spreads the picks evenly over any run of ids.
bool is_sampled(EntityId id, double stride) {
    return std::fmod(static_cast<double>(id) * std::numbers::phi, 1) * stride < 1;
}

/// `share` is the fraction of the kind's entities to show.
array map_points(const WatchedState& state, std::size_t index, double share) {
    const Kind& kind = state.info.schema.entities[index];
    const std::span<const EntityId> ids = state.meter->ids(index);
    const auto axes = map_axes(kind, state.info.schema.view);
    if (!axes) return {};
    const Kind::Slot* heading =
        first_slot(kind, [](const Kind::Slot& slot) { return slot.type == Type::angle; });
    const Kind::Slot* label = named_slot(kind, {"name", "label"}, [&](const Kind::Slot& slot) {
        return slot.type == Type::string && !slot.list && ids.size() <= max_labelled_points;
    });
    const Kind::Slot* size =
        named_slot(kind, {"size"}, [](const Kind::Slot& slot) { return slot.type == Type::vec2; });
    // A kind of few entities, such as the players among a swarm, is shown whole.
    const double stride = ids.size() <= max_labelled_points ? 1 : std::ceil(1 / share);
    array points;
    for (const EntityId id : ids) {
        if (!is_sampled(id, stride)) continue;
        const Replica::Entity& entity = *state.replica.find(id);
        array point{entity.id, json_figure(axes->first.of(entity)), json_figure(axes->second.of(entity))};
        point.push_back(heading != nullptr ? json_figure(Coordinate{heading}.of(entity)) : nullptr);
        point.push_back(
            json_text(label != nullptr ? value_text(*label, entity.row(), max_map_label_bytes) : ""));
        for (std::size_t axis = 0; size != nullptr && axis < 2; ++axis)
            point.push_back(json_figure(Coordinate{size, axis}.of(entity)));
        points.push_back(std::move(point));
    }
    return points;
}

object message_about(const RoomMirror& watch, const char* type) {
    return {{"type", type}, {"game", watch.address().game}, {"name", watch.address().room}};
}

}  // namespace

std::string describe_state(const RoomMirror& watch, const Selection& selection) {
    const WatchedState& state = *watch.state();
    const std::vector<Kind>& kinds = state.info.schema.entities;
    // The room's properties are one of the replica's entities.
    const auto entities = static_cast<double>(state.replica.entities().size());
    const double share = std::min(1.0, (max_map_points + 1) / entities);
    array described;
    for (std::size_t index = 0; index < kinds.size(); ++index) {
        described.push_back(object{{"name", kinds[index].name()},
                                   {"count", state.meter->ids(index).size()},
                                   {"points", map_points(state, index, share)}});
    }
    object message = message_about(watch, "state");
    message["frame"] = state.replica.frame();
    message["tickRate"] = state.info.rates.tick_rate;
    message["properties"] = room_properties(state);
    message["kinds"] = std::move(described);
    if (!kinds.empty()) message["table"] = entity_table(state, selection);
    return boost::json::serialize(message);
}

std::string describe_costs(const RoomMirror& watch, TimePoint now) {
    array rows;
    double total = 0;
    for (const CostMeter::Cost& cost : watch.state()->meter->costs(now)) {
        total += cost.bytes_per_second;
        if (rows.size() == max_costs) continue;
        rows.push_back(object{{"kind", cost.kind->name()},
                              {"property", cost.slot->name},
                              {"rate", cost.bytes_per_second},
                              {"size", cost.whole_bytes}});
    }
    object message = message_about(watch, "costs");
    message["total"] = total;
    message["rows"] = std::move(rows);
    return boost::json::serialize(message);
}

}  // namespace tickwire
