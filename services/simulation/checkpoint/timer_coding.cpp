#include "services/simulation/checkpoint/timer_coding.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/simulation/checkpoint/damage.hpp"
#include "services/simulation/checkpoint/table_coding.hpp"

#include <utility>

namespace tickwire {

void save_timers(const TimerQueue& timers, v1::Checkpoint& checkpoint) {
    for (const auto& [due, timer] : timers.entries()) {
        v1::Checkpoint::Timer& saved = *checkpoint.add_timers();
        saved.set_name(timer.name);
        saved.set_frame(static_cast<std::uint64_t>(due));
        append(*saved.mutable_data() = table_of(timer.data.kind()), timer.data);
    }
}

void restore_timers(const v1::Checkpoint& checkpoint, TimerQueue& timers) {
    timers.clear();
    for (const v1::Checkpoint::Timer& saved : checkpoint.timers()) {
        Record data = only_row_of(saved.data(), from_proto(saved.data().kind()));
        try {
            if (const auto error = check(data)) throw_damaged(error->message);
            timers.set(static_cast<Frame>(saved.frame()), {saved.name(), std::move(data)});
        } catch (const std::logic_error& error) {
            throw_damaged(error.what());
        }
    }
}

}  // namespace tickwire
