#pragma once

#include "examples/arena/combat.hpp"

namespace arena {

inline constexpr std::chrono::seconds round_time{150};
inline constexpr std::chrono::seconds break_time{6};

/// Counts a round down, names its winner, and starts the next after a break.
class Rounds {
public:
    Rounds(tickwire::World& world, Combat& combat);

    void tick();

    void save(Record& saved) const;
    void restore(const Record& saved);

private:
    void start();
    void finish();

    tickwire::World& world_;
    Combat& combat_;
    bool is_break_ = false;
    /// The frame at which the round or the break ends.
    tickwire::Frame end_ = 0;
};

}  // namespace arena
