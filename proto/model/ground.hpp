#pragma once

#include <tickwire/math.hpp>
#include <tickwire/schema.hpp>

#include <optional>

namespace tickwire {

/// An entity comes into view at the radius, and leaves it at this many times the radius.
inline constexpr double view_hysteresis = 1.1;

/// The indices, among a kind's numbers, of its position's two coordinates in the ground plane.
struct GroundAxes {
    const Kind::Slot* slot = nullptr;
    std::size_t x = 0;
    std::size_t y = 0;
};

/// Empty if the kind's entities are seen from everywhere. The result points into the kind.
[[nodiscard]] inline std::optional<GroundAxes> ground_axes(const Kind& kind, const View& view) {
    const Kind::Slot* slot = view.radius > 0 ? kind.find(view.position) : nullptr;
    if (slot == nullptr) return std::nullopt;
    return GroundAxes{slot, slot->offset, slot->offset + (slot->type == Type::vec3 && !view.z_up ? 2 : 1)};
}

}  // namespace tickwire
