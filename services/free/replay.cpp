#include "services/free/replay.hpp"

#include "services/free/rules.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tickwire::free_game {

namespace {

/// How many seconds early an upload should arrive. Within this band nothing is steered, so jitter that fits
/// in it does not show at all.
constexpr double least_slack = 0.06;
constexpr double most_slack = 0.18;
/// A change of pace that nobody notices.
constexpr double gentle_slew = 0.05;
/// The backlog that doubles the pace, which is as fast as it gets.
constexpr double long_backlog = 0.5;

/// Moves the smoothed values by a share of the way. Rotations turn the short way.
void glide(Record& from, const Record& to, double share) {
    for (const Kind::Slot& slot : from.kind().slots()) {
        if (!slot.is_smoothed()) continue;
        const auto start = from.numbers().subspan(slot.offset, slot.width());
        const auto end = to.numbers().subspan(slot.offset, slot.width());
        const bool is_opposite = slot.type == Type::quaternion &&
                                 std::inner_product(start.begin(), start.end(), end.begin(), 0.0) < 0;
        for (std::size_t i = 0; i < start.size(); ++i) {
            const double way = (is_opposite ? -end[i] : end[i]) - start[i];
            start[i] += share * (slot.type == Type::angle ? wrap_angle(way) : way);
        }
        if (slot.type == Type::quaternion) {
            const Field<Quaternion> rotation{slot.name};
            from.set(rotation, normalized(from.get(rotation)));
        }
    }
}

}  // namespace

bool is_same_entity(const Record& a, const Record& b) {
    return a.get(upload::key) == b.get(upload::key);
}

void Replay::add(Move move, double show, double now) {
    const double slack = show - (now + offset_);
    if (slack >= least_slack && slack <= most_slack) {
        drift_ = std::min(drift_, 0.0);
    } else if (waiting_.empty()) {
        // Nothing is moving, so the clock can be set unseen.
        offset_ += slack - least_slack;
        drift_ = 0;
    } else {
        drift_ = slack > most_slack ? slack - most_slack : std::min(drift_, slack - least_slack);
    }
    if (waiting_.size() == max_waiting) reach_next();
    waiting_.push_back(std::move(move));
}

void Replay::cut_to(Pose pose) {
    reached_ = std::move(pose);
    is_shown_ = false;
    waiting_.clear();
}

Replay::Pose Replay::advance(double now, double tick_seconds) {
    if (has_moves()) steer(now, tick_seconds);
    const double moment = now + offset_;
    while (has_moves() && waiting_.front().ended <= moment) reach_next();

    is_shown_ = true;
    Pose pose = reached_;
    if (!pose || !has_moves()) return pose;
    const Move& move = waiting_.front();
    if (move.began < moment && move.pose && is_same_entity(*pose, *move.pose))
        glide(*pose, *move.pose, (moment - move.began) / (move.ended - move.began));
    return pose;
}

void Replay::steer(double now, double tick_seconds) {
    const double hurry = std::clamp(drift_ / long_backlog, gentle_slew, 1.0) * tick_seconds;
    const double pause_ahead = waiting_.front().began - (now + offset_);
    const double step = std::clamp(drift_, -gentle_slew * tick_seconds, std::max(hurry, pause_ahead));
    offset_ += step;
    drift_ -= step;
}

void Replay::reach_next() {
    reached_ = std::move(waiting_.front().pose);
    waiting_.pop_front();
}

}  // namespace tickwire::free_game
