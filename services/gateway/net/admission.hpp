#pragma once

#include "services/gateway/net/census.hpp"

namespace tickwire {

/// The limits on connections, which hold for the whole process. Any thread may ask.
class Admission {
public:
    struct Options {
        /// Past this many WebSockets, a further one is closed as `unavailable` right after its handshake.
        std::size_t max_websockets = 50'000;
    };

    explicit Admission(Options options) : options_(options) {}

    /// With this many open, newcomers wait in the kernel's queue.
    [[nodiscard]] std::size_t max_sockets() const { return options_.max_websockets + spare_sockets; }

    /// Null if the process is full. Otherwise the WebSocket counts for as long as the token is held.
    [[nodiscard]] Census::Token admit_websocket() {
        // Entering before counting keeps two threads from both taking the last place.
        Census::Token token = websockets_.enter();
        if (websockets_.count() > options_.max_websockets) token.reset();
        return token;
    }

private:
    /// Beyond the limit on WebSockets, so that a full server can still refuse politely and answer its probes.
    static constexpr std::size_t spare_sockets = 1024;

    Options options_;
    Census websockets_;
};

}  // namespace tickwire
