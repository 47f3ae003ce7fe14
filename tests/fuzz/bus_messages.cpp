// Anything arrives on one of the bus's subjects, while a room is played. The bus is trusted, so it may spoil
// the room, but a process of another version must not bring this one down.

#include "services/bus/subjects.hpp"
#include "tests/fuzz/menagerie.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/traffic.hpp"

namespace tickwire::fuzz {
namespace {

using namespace std::chrono_literals;
using testing::Match;

constexpr std::uint64_t subject_count = 10;
constexpr std::size_t messages_per_seed = 6;
/// The subjects from this one on are those of rooms at rest.
constexpr std::uint64_t first_resting_subject = 8;

GameDefinition game_on_bus(std::uint64_t variant) {
    if (variant % subject_count >= first_resting_subject)
        return {.name = "still", .create = [](World& /*world*/) { return std::make_unique<Game>(); }};
    return menagerie(variant / subject_count % 2 == 1);
}

std::string subject_of(std::uint64_t variant, const std::string& game) {
    const RoomAddress room{game, game};
    const std::array<std::string, subject_count> all{
        subjects::heartbeat,          subjects::catalog,         subjects::summons(1),
        subjects::to_room(room),      subjects::from_room(room), subjects::seat_requests(1),
        subjects::seat_grants(1),     subjects::vacancies(game), subjects::from_resting_rooms(1),
        subjects::to_resting_rooms(1)};
    return all.at(variant % subject_count);
}

void join_quickly(Match& match, const GameDefinition& game) {
    match.join({.game = game.name}).is_hidden = true;
}

void run_bus(std::string_view input) {
    const Script script = read_script(input);
    const GameDefinition game = game_on_bus(script.variant);
    Match match = brief_match(game);
    testing::VirtualClient& player = join(match, {.game = game.name});
    player.on_draw = [&player](const Scene& scene) {
        if (!scene.entities.empty()) require_drawable(scene, player.core().room()->schema);
    };
    join_quickly(match, game);
    for (const Script::Step& step : script.steps) {
        if (const auto* message = std::get_if<std::string>(&step))
            match.bus().publish(subject_of(script.variant, game.name), *message);
        if (const auto* wait = std::get_if<Duration>(&step)) match.run_for(*wait);
    }
    match.run_for(300ms);
}

/// What really travels on each subject, timed to arrive just ahead of the real thing.
Inputs bus_seeds() {
    Inputs inputs;
    for (std::uint64_t variant = 0; variant < 2 * subject_count; ++variant) {
        const GameDefinition game = game_on_bus(variant);
        Match match = brief_match(game);
        Script script{.variant = variant};
        TimePoint last = match.now();
        match.bus().loses = [&](std::string_view subject, const std::string& payload) {
            if (subject != subject_of(variant, game.name) || script.steps.size() == 2 * messages_per_seed)
                return false;
            const TimePoint ahead = std::max(last, match.now() - 1ms);
            script.steps.emplace_back(ahead - last);
            last = ahead;
            script.steps.emplace_back(payload);
            return false;
        };
        const bool rests = variant % subject_count >= first_resting_subject;
        join(match, {.game = game.name}).is_hidden = rests;
        join_quickly(match, game);
        match.run_for(rests ? 3s : 1s);
        require(!script.steps.empty(), "each subject is in use");
        inputs.push_back(write_script(script));
    }
    return inputs;
}

}  // namespace

const Target bus_messages{"bus_messages", bus_seeds, run_bus};

}  // namespace tickwire::fuzz
