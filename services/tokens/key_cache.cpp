#include "services/tokens/key_cache.hpp"

#include <algorithm>

namespace tickwire::jwt {

KeyStatus KeyCache::handle_unknown_key(TimePoint since, TimePoint now) {
    if (fetched_ >= since) return has_failed_ ? KeyStatus::unavailable : KeyStatus::settled;
    wanted_ = std::max(wanted_, since);
    return now - since < max_wait ? KeyStatus::pending : KeyStatus::unavailable;
}

TimePoint KeyCache::next_fetch() const {
    if (wanted_ > fetched_) return allowed_;
    return fetched_ + (has_failed_ ? retry_interval : refresh_interval);
}

void KeyCache::handle_fetch(TimePoint began, std::optional<KeySet> keys) {
    allowed_ = std::max(allowed_, began - (burst - 1) * min_interval) + min_interval;
    fetched_ = began;
    has_failed_ = !keys;
    if (keys) keys_ = std::make_shared<KeySet>(*std::move(keys));
}

}  // namespace tickwire::jwt
