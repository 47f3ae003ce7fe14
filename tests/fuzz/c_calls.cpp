// Bytes as a sequence of calls to the C library, with handles, kinds and names that earlier calls gave,
// however stale or ill-suited. A client is fed a recorded match, and its callbacks make calls too.

#include "services/free/free.hpp"
#include "services/free/schema_file.hpp"
#include "tests/fuzz/c_caller.hpp"
#include "tests/fuzz/menagerie.hpp"
#include "tests/support/caravan.hpp"
#include "tests/support/match.hpp"
#include "tests/support/yard.hpp"

#include <random>

namespace tickwire::fuzz {
namespace {

/// What a player of the game is sent in its first second.
Inputs messages_of(GameDefinition game) {
    testing::Match match{std::move(game)};
    testing::VirtualClient& client = match.join();
    match.run_for(std::chrono::seconds{1});
    return client.socket().received;
}

const std::vector<Inputs>& recorded_matches() {
    static const std::vector<Inputs> matches = [] {
        GameDefinition rich = menagerie(false);
        rich.schema.events.push_back(testing::caravan::trader());
        const char* ships = R"({"version": 1, "entities": {"ship": {"properties": {"position": "vec2"}}}})";
        return std::vector{messages_of(rich), messages_of(menagerie(true)),
                           messages_of(define_game<testing::yard::Yard>("yard", testing::yard::schema)),
                           messages_of(free_game::definition(free_game::parse_rules(ships)))};
    }();
    return matches;
}

void run_c_calls(std::string_view input) {
    if (input.empty()) return;
    const std::vector<Inputs>& matches = recorded_matches();
    CCaller{input.substr(1), matches[static_cast<unsigned char>(input[0]) % matches.size()]}.run();
}

/// Any bytes are a valid sequence.
Inputs c_call_seeds() {
    std::minstd_rand random{1};
    Inputs seeds;
    for (char match = 0; match < 16; ++match) {
        std::string& seed = seeds.emplace_back(1, match);
        while (seed.size() < 2000) seed.push_back(static_cast<char>(random() >> 8U));
    }
    return seeds;
}

}  // namespace

const Target c_calls{"c_calls", c_call_seeds, run_c_calls, false};

}  // namespace tickwire::fuzz
