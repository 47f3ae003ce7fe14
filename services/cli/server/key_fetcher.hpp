#pragma once

#include "services/tokens/jwt.hpp"
#include "services/tokens/key_cache.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace tickwire {

/// Keeps an issuer's keys fresh, on a thread of its own, so that no event loop waits for the issuer. It reads
/// only the file or URL that it is given, and follows no redirect. Thread-safe.
class KeyFetcher {
public:
    /// Throws if the URL is malformed, or if the file holds no usable key. A URL may be down at the start.
    KeyFetcher(jwt::Issuer issuer, const std::string& file_or_url);

    /// With its latest keys.
    [[nodiscard]] jwt::Issuer issuer() const;
    /// See `FindKey`.
    [[nodiscard]] KeyStatus find_key(std::string_view token, TimePoint since);

private:
    void run(const std::stop_token& stop);
    /// Empty if it fails, which is logged.
    [[nodiscard]] std::optional<jwt::KeySet> fetch();

    const jwt::Issuer issuer_;
    /// Throws std::runtime_error.
    std::function<jwt::KeySet()> read_;
    /// The last fetch's line for the log, which gets only changes.
    std::string outcome_;

    mutable std::mutex mutex_;
    std::condition_variable_any wanted_;
    jwt::KeyCache cache_;
    std::jthread thread_;
};

}  // namespace tickwire
