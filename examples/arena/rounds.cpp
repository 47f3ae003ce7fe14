#include "examples/arena/rounds.hpp"

#include "examples/arena/checkpoint.hpp"
#include "examples/arena/timing.hpp"

#include <algorithm>
#include <utility>

namespace arena {
namespace {

/// Most kills wins, then fewest deaths. It takes a kill to win.
std::string name_of_leader(const tickwire::World& world) {
    std::string leader = "Nobody";
    std::pair best{0, 0};
    for (const auto& [id, entity] : world.entities()) {
        if (!entity.is(fighter)) continue;
        const std::pair score{entity.get(kills), -entity.get(deaths)};
        if (score <= best) continue;
        best = score;
        leader = entity.get(name);
    }
    return leader;
}

}  // namespace

Rounds::Rounds(tickwire::World& world, Combat& combat) : world_(world), combat_(combat) {
    start();
}

void Rounds::tick() {
    if (world_.frame() >= end_) {
        is_break_ ? start() : finish();
    } else if (!is_break_) {
        const auto left =
            std::chrono::ceil<std::chrono::seconds>(world_.rates().duration_of(end_ - world_.frame()));
        world_.room().set(round_seconds, static_cast<int>(left.count()));
    }
}

void Rounds::save(Record& saved) const {
    saved.set(checkpoint::is_break, is_break_);
    saved.set(checkpoint::phase_end, end_);
}

void Rounds::restore(const Record& saved) {
    is_break_ = saved.get(checkpoint::is_break);
    end_ = std::min(saved.get(checkpoint::phase_end), frame_after(world_, round_time));
}

void Rounds::start() {
    is_break_ = false;
    end_ = frame_after(world_, round_time);
    world_.room().set(round_seconds, static_cast<int>(round_time.count()));
    world_.room().set(winner, "");
    combat_.restart();
}

void Rounds::finish() {
    is_break_ = true;
    end_ = frame_after(world_, break_time);
    world_.room().set(round_seconds, 0);
    world_.room().set(winner, name_of_leader(world_));
    combat_.call_truce();
}

}  // namespace arena
