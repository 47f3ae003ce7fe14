#pragma once

#include "services/tokens/key_set.hpp"
#include "services/tokens/verified_token.hpp"

namespace tickwire::jwt {

/// Holds an issuer's latest keys, and decides when to fetch them again. It does no I/O, and one fetch runs at
/// a time.
class KeyCache {
public:
    /// How long a key that the issuer has withdrawn may still be accepted.
    static constexpr Duration refresh_interval = std::chrono::minutes{10};
    static constexpr Duration retry_interval = std::chrono::seconds{30};
    /// Anyone can name an unknown key. So after a burst of fetches, the rest are `min_interval` apart.
    static constexpr int burst = 3;
    static constexpr Duration min_interval = std::chrono::seconds{5};
    static constexpr Duration fetch_timeout = std::chrono::seconds{4};
    /// Less than the 10 s after which a client gives up on a silent server.
    static constexpr Duration max_wait = min_interval + fetch_timeout;

    /// Never null. A failed fetch leaves the keys as they were.
    [[nodiscard]] std::shared_ptr<const KeySet> keys() const { return keys_; }

    /// For a token that arrived at `since` with an unknown key. It is `pending`, and a fetch is due, until
    /// one that began after that time has ended.
    [[nodiscard]] KeyStatus handle_unknown_key(TimePoint since, TimePoint now);

    /// When to begin the next fetch, which may be in the past.
    [[nodiscard]] TimePoint next_fetch() const;
    /// `keys` is empty if the fetch failed.
    void handle_fetch(TimePoint began, std::optional<KeySet> keys);

private:
    std::shared_ptr<const KeySet> keys_ = std::make_shared<KeySet>();
    /// When the last fetch began. `has_failed_` is its outcome.
    TimePoint fetched_ = TimePoint::min();
    bool has_failed_ = false;
    /// When the latest token that has had to wait arrived.
    TimePoint wanted_ = TimePoint::min();
    /// The rate limit allows no fetch before this.
    TimePoint allowed_ = TimePoint::min();
};

}  // namespace tickwire::jwt
