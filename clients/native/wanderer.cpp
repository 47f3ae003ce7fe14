#include "clients/native/wanderer.hpp"

#include "proto/model/free_protocol.hpp"

#include <cmath>
#include <utility>

namespace tickwire {
namespace {

/// The widest range of each coordinate, which fits on a page if the unit is the pixel.
constexpr double widest = 500;
constexpr double seconds_to_cross = 10;

/// Within the property's bounds, and from 0 up where they allow it.
std::uniform_real_distribution<double> range_of(const Property& position) {
    const double low = std::max(position.min, std::min(0.0, position.max - widest));
    return std::uniform_real_distribution{low, std::min(position.max, low + widest)};
}

}  // namespace

void Wanderer::play(ClientCore& core, TimePoint now) {
    if (!core.owned().is_supported()) return;
    UploadSlot* slot = core.owned().find(key_);
    if (slot == nullptr) return spawn(core, now);

    Record values = slot->values();
    const Kind::Slot& position = *free_game::find_position(values.kind());
    const auto range = range_of(position);
    const double speed = (range.b() - range.a()) / seconds_to_cross *
                         std::pow(0.5, static_cast<double>(core.owned().corrections()));
    const double step = speed * to_seconds(now - std::exchange(moved_at_, now));

    const Vec3 place = free_game::position_of(values);
    const Vec3 way = goal_ - place;
    if (length(way) > step) {
        free_game::set_position(values, place + way * (step / length(way)));
    } else {
        free_game::set_position(values, std::exchange(goal_, random_place(position)));
    }
    slot->set(values, now);
}

void Wanderer::spawn(ClientCore& core, TimePoint now) {
    for (const Kind& kind : core.room()->schema.entities) {
        const Kind::Slot* position = free_game::find_position(kind);
        if (position == nullptr) continue;
        Record values{kind};
        goal_ = random_place(*position);
        free_game::set_position(values, goal_);
        if (core.spawn(values, {}, now)) continue;
        key_ = core.owned().newest();
        moved_at_ = now;
        return;
    }
}

Vec3 Wanderer::random_place(const Property& position) {
    auto range = range_of(position);
    return {range(random_), range(random_), position.type == Type::vec3 ? range(random_) : 0};
}

}  // namespace tickwire
