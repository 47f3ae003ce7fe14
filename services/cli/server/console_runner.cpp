#include "services/cli/server/console_runner.hpp"

namespace tickwire {

ConsoleRunner::ConsoleRunner(const Executor& executor, Bus& bus, RoomCommands& commands,
                             Console::Options options)
    : console_(bus, commands, with_wake(std::move(options))), timer_(executor) {}

Console::Options ConsoleRunner::with_wake(Console::Options options) {
    options.wake = [this] { wait(); };
    return options;
}

void ConsoleRunner::wait() {
    timer_.expires_after(Console::advance_interval);
    timer_.async_wait([this](ErrorCode error) {
        if (error) return;
        console_.advance(monotonic_now());
        if (!console_.is_idle()) wait();
    });
}

}  // namespace tickwire
