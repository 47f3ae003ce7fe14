#include "services/cli/tools/bots.hpp"

#include "services/cli/secrets.hpp"
#include "services/cli/tools/bots_report.hpp"
#include "services/runtime/process.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

namespace tickwire {
namespace {

/// On a terminal, one line that is rewritten and finally erased. Otherwise, a new line for each call.
class ProgressLine {
public:
    ~ProgressLine() {
        if (is_terminal_) std::fputs(erase, stderr);
    }

    [[nodiscard]] Duration interval() const { return std::chrono::milliseconds{is_terminal_ ? 250 : 1000}; }

    void show(const std::string& text) const {
        std::fputs((is_terminal_ ? erase + text.substr(0, columns() - 1) : text + '\n').c_str(), stderr);
    }

private:
    static constexpr const char* erase = "\r\x1b[K";

    /// A line that wrapped could not be rewritten.
    static std::size_t columns() {
        winsize size{};
        return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
    }

    bool is_terminal_ = isatty(STDERR_FILENO) == 1;
};

SwarmOptions with_tokens(const BotsOptions& options) {
    SwarmOptions swarm = options.swarm;
    if (options.secrets.empty() || !swarm.client.token.empty()) return swarm;
    swarm.make_token = [&options](std::size_t number) {
        // The token has to last only until the bot has joined.
        return make_token({{"sub", "bot-" + std::to_string(number)}}, std::chrono::minutes{5},
                          options.secrets.front());
    };
    return swarm;
}

SwarmReport play(const BotsOptions& options) {
    Swarm swarm{with_tokens(options)};
    const ProgressLine progress;
    Duration next_progress = progress.interval();
    while (!process::stop_requested() && !swarm.has_ended() &&
           to_seconds(swarm.elapsed()) < options.seconds) {
        swarm.play_frame();
        if (swarm.elapsed() < next_progress) continue;
        progress.show(progress_text(swarm.report(), options.swarm.count));
        next_progress = progress.interval() * (swarm.elapsed() / progress.interval() + 1);
    }
    return swarm.report();
}

}  // namespace

void run_bots(const BotsOptions& options) {
    process::raise_descriptor_limit();
    process::catch_stop_signals();
    const SwarmReport report = play(options);
    if (report.connected == 0) throw std::runtime_error("no bot could join: " + most_common_refusal(report));
    process::print(options.json ? report_json(report) : report_text(report, options.swarm.count));
}

}  // namespace tickwire
