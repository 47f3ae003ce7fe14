#include "services/simulation/cluster/checkpoint_schedule.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

void CheckpointSchedule::handle_seat_change(TimePoint now) {
    earliest_ = latest_ = std::min(latest_, std::max(now + seat_change_delay, throttled_until_));
}

void CheckpointSchedule::force_write(TimePoint time) {
    stored_.reset();
    being_written_.reset();
    earliest_ = latest_ = time;
}

bool CheckpointSchedule::check(Fingerprint room, Duration retention, TimePoint now) {
    if (room == stored_ && now - write_start_ < std::min(retention / 4, max_renewal_interval)) {
        earliest_ = now + check_interval - check_leeway;
        latest_ = now + check_interval + check_leeway;
        return false;
    }
    stored_.reset();
    being_written_ = std::move(room);
    write_start_ = now;
    postpone(now);
    return true;
}

void CheckpointSchedule::handle_written(std::size_t bytes) {
    stored_ = std::exchange(being_written_, std::nullopt);
    if (!stored_) return;
    throttled_until_ = write_start_ + from_seconds(static_cast<double>(bytes) / max_bytes_per_second);
    earliest_ = std::max(earliest_, throttled_until_);
    latest_ = std::max(latest_, throttled_until_);
}

}  // namespace tickwire
