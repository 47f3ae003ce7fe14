#pragma once

#include "services/console/console.hpp"
#include "services/runtime/event_loop.hpp"

namespace tickwire {

/// Runs a `Console` on the real clock, with no timer while it is idle. The event loop must not run after the
/// runner is destroyed.
class ConsoleRunner {
public:
    ConsoleRunner(const Executor& executor, Bus& bus, RoomCommands& commands, Console::Options options);

    [[nodiscard]] Console& console() { return console_; }

private:
    [[nodiscard]] Console::Options with_wake(Console::Options options);
    void wait();

    Console console_;
    Timer timer_;
};

}  // namespace tickwire
