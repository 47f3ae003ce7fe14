#pragma once

#include "services/runtime/token_bucket.hpp"

#include <tickwire/closure.hpp>

#include <utility>

namespace tickwire {

/// Rate-limits one connection's input. A connection that exceeds a limit once stays flooded.
class FloodGuard {
public:
    struct Options {
        /// Messages per second. A client sends at most one for each frame that it draws, and usually 30.
        std::size_t messages = 500;
        /// Bytes per second, including WebSocket framing.
        std::size_t bytes = std::size_t{128} * 1024;
        /// This much time's worth of both rates may come at once, as happens after a stall.
        Duration burst = std::chrono::seconds{20};
    };

    /// The options must outlive the guard.
    explicit FloodGuard(const Options& options) : options_(options) {}

    /// A small read counts as a message, since reading a fragment or a single byte costs as much as reading a
    /// message. The rate of bytes bounds the large ones.
    void handle_read(std::size_t bytes, TimePoint now) {
        last_read_ = now;
        handle_bytes(bytes);
        is_counted_by_read_ = bytes < large_read_bytes;
        if (is_counted_by_read_) take(messages_, 1, options_.messages, Excess::messages);
    }

    /// Call it for the bytes that unpacking adds to a message.
    void handle_bytes(std::size_t bytes) { take(bytes_, bytes, options_.bytes, Excess::bytes); }

    /// Call it for pings and pongs too. The first message of a small read was counted with the read.
    void handle_message() {
        if (!std::exchange(is_counted_by_read_, false))
            take(messages_, 1, options_.messages, Excess::messages);
    }

    /// Lifts both limits for good.
    void disable() { is_enabled_ = false; }

    [[nodiscard]] bool is_flooded() const { return excess_ != Excess::none; }

    /// Only for a flooded connection.
    [[nodiscard]] Closure closure() const {
        const std::string rate = excess_ == Excess::bytes ? std::to_string(options_.bytes) + " bytes"
                                                          : std::to_string(options_.messages) + " messages";
        return {CloseCode::flooding, "the client sent more than " + rate + " a second"};
    }

private:
    static constexpr std::size_t large_read_bytes = 1024;

    enum class Excess { none, messages, bytes };

    void take(TokenBucket& bucket, std::size_t amount, std::size_t per_second, Excess excess) {
        const TokenBucket::Rate rate{static_cast<double>(per_second), options_.burst};
        if (is_enabled_ && !is_flooded() && !bucket.take(static_cast<double>(amount), rate, last_read_))
            excess_ = excess;
    }

    const Options& options_;
    TokenBucket messages_;
    TokenBucket bytes_;
    TimePoint last_read_{};
    Excess excess_ = Excess::none;
    bool is_counted_by_read_ = false;
    bool is_enabled_ = true;
};

}  // namespace tickwire
