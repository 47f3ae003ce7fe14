// Anything arrives at a console that has a room open: from its page, or on one of its subjects of the bus.

#include "services/bus/subjects.hpp"
#include "services/console/subjects.hpp"
#include "tests/fuzz/menagerie.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/traffic.hpp"
#include "tests/support/virtual_console.hpp"

namespace tickwire::fuzz {
namespace {

using namespace std::chrono_literals;

Inputs console_request_seeds() {
    return {R"({"type":"signIn","credential":"key"})",
            R"({"type":"select","search":"a/b","sort":"tick","descending":true,"roomPage":1})",
            R"({"type":"select","game":"a","room":"b","kind":"c","entityPage":2,"playerPage":3})",
            R"({"type":"order","action":"kick","game":"a","room":"b","player":1})"};
}

void run_console_request(std::string_view input) {
    const PageMessage message = read_page_message(input);
    std::optional<RoomAddress> room;
    if (const auto* error = std::get_if<Error>(&message)) require_one_line(error->message);
    if (const auto* order = std::get_if<Order>(&message)) room = order->room;
    if (const auto* selection = std::get_if<Selection>(&message)) room = selection->room;
    require(!room || (is_valid_name(room->game) && is_valid_name(room->room)),
            "a name is one token of a subject");
}

constexpr std::uint64_t console_subject_count = 5;

/// The page parses all that it is sent, and throws at anything but JSON.
struct WatchedMatch {
    explicit WatchedMatch(std::uint64_t variant) {
        const std::array<std::string, console_subject_count> all{
            subjects::survey, subjects::survey_answers(1), subjects::inspect, subjects::inspections(2),
            subjects::from_room({game.name, game.name})};
        subject = all.at(variant % console_subject_count);
        join(match, {.game = game.name});
        console.sign_in();
        console.sign_in().open(game.name, game.name);
    }

    GameDefinition game = menagerie(false);
    testing::Match match = brief_match(game);
    testing::VirtualConsole console{match};
    std::string subject;
};

void run_console_bus(std::string_view input) {
    const Script script = read_script(input);
    bool is_scripted = false;
    WatchedMatch watched{script.variant};
    watched.match.bus().loses = [&](std::string_view subject, const std::string& /*payload*/) {
        return subject == watched.subject && !std::exchange(is_scripted, false);
    };
    for (const Script::Step& step : script.steps) {
        if (const auto* message = std::get_if<std::string>(&step)) {
            is_scripted = true;
            watched.match.bus().publish(watched.subject, *message);
        }
        if (const auto* wait = std::get_if<Duration>(&step)) watched.match.run_for(*wait);
    }
    watched.match.run_for(600ms);
}

/// What really travels on each subject. When it is replayed, it goes in place of the real thing.
Inputs console_bus_seeds() {
    Inputs inputs;
    for (std::uint64_t variant = 0; variant < console_subject_count; ++variant) {
        WatchedMatch watched{variant};
        Script script{.variant = variant};
        TimePoint last = watched.match.now();
        watched.match.bus().loses = [&](std::string_view subject, const std::string& payload) {
            if (subject != watched.subject || script.steps.size() == 12) return false;
            const TimePoint now = watched.match.now();
            script.steps.emplace_back(now - std::exchange(last, now));
            script.steps.emplace_back(payload);
            return false;
        };
        watched.match.run_for(1500ms);
        watched.match.bus().loses = {};
        require(!script.steps.empty(), "each subject is in use");
        inputs.push_back(write_script(script));
    }
    return inputs;
}

}  // namespace

const Target console_requests{"console_requests", console_request_seeds, run_console_request, false};
const Target console_bus{"console_bus", console_bus_seeds, run_console_bus};

}  // namespace tickwire::fuzz
