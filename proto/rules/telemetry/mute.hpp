#pragma once

#include <utility>

namespace tickwire {

/// While it lives, what a game logs or counts on this thread is dropped. A predicting client steps each frame
/// many times, and may share its process with the server.
class TelemetryMute {
public:
    TelemetryMute() = default;
    TelemetryMute(const TelemetryMute&) = delete;
    TelemetryMute& operator=(const TelemetryMute&) = delete;
    ~TelemetryMute() { is_on_ = was_on_; }

    [[nodiscard]] static bool is_on() { return is_on_; }

private:
    static inline thread_local bool is_on_ = false;
    bool was_on_ = std::exchange(is_on_, true);
};

}  // namespace tickwire
