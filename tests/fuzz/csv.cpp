// Any file as a recording to play back, or as a network's trace.

#include "clients/core/netsim/delay_trace.hpp"
#include "services/playback/reader.hpp"
#include "tests/fuzz/target.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace tickwire::fuzz {
namespace {

using namespace std::chrono_literals;

/// A table in the ways in which editors and spreadsheets save it.
Inputs dialects_of(const std::string& table) {
    std::string german;
    std::string utf16 = "\xFF\xFE";
    for (const char c : table) {
        german += c == '\n' ? "\r\n" : std::string{c == ',' ? ';' : c == '.' ? ',' : c};
        utf16 += {c == ',' ? '\t' : c, '\0'};
    }
    return {table, "\xEF\xBB\xBF" + german, utf16};
}

void require_playable(const playback::Recording& recording) {
    const double duration_ms = recording.duration_ms();
    require(std::isfinite(duration_ms) && duration_ms >= 0, "a recording has a duration");
    require(!recording.tracks().empty(), "a recording has a track");
    for (const playback::Track& track : recording.tracks()) {
        for (const double share : {0.0, 0.3, 0.5, 1.0}) {
            const auto [position, heading] = track.at(duration_ms * share);
            require(std::isfinite(position.x) && std::isfinite(position.y) && std::isfinite(heading.radians),
                    "a pose is finite");
        }
    }
}

void run_recordings(std::string_view input) {
    try {
        require_playable(playback::parse_recording(input));
    } catch (const std::runtime_error& error) {
        require_one_line(error.what());
    }
}

Inputs recording_seeds() {
    return dialects_of(
        "time_ms,entity,x,y\n0,car 9,1.5,-2\n0,\"the \"\"ball\"\"\",0,0\n50,car 10,1e2,3\n100.5,car "
        "9,2.25,4\n");
}

void run_traces(std::string_view input) {
    const auto result = read_trace(input);
    if (const auto* error = std::get_if<Error>(&result)) return require_one_line(error->message);
    for (const Duration time : {0ms, 20ms, 75ms, 86'400'000ms})
        require(std::get<DelayTrace>(result).delay_at(time) >= 0ms, "no message arrives before it is sent");
}

Inputs trace_seeds() {
    return dialects_of("send_ms,delay_ms\n0,21.5\n16.7,\n\"33.3\",2.4e1\n50,180\n");
}

}  // namespace

void require_one_line(std::string_view message) {
    require(!message.empty() && message.size() < 1000, "an error is brief");
    require(std::ranges::none_of(message, [](unsigned char c) { return c < ' '; }),
            "an error has no control characters");
}

const Target recordings{"recordings", recording_seeds, run_recordings, false};
const Target traces{"traces", trace_seeds, run_traces, false};

}  // namespace tickwire::fuzz
