// Any bytes as a client's request for a match, as a packet to the matcher and to its gateway, as a queue's
// stored matches, and as a host's lineups.

#include "proto/mapping/mapping.hpp"
#include "services/simulation/matchmaking/queue_rules.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/queue_match.hpp"

namespace tickwire::fuzz {
namespace {

using namespace std::chrono_literals;

const Store::Key fuzzed_ledger{Store::Bucket::rooms, "still.queue=ranked"};

GameDefinition queued_game() {
    return {.name = "still",
            .create = [](World& /*world*/) { return std::make_unique<Game>(); },
            .queues = {{.name = "ranked"}, {.name = "pairs", .team_size = 2}}};
}

void ask_for_match(std::string_view input) {
    testing::QueueMatch match{queued_game()};
    match.run_for(10ms);
    match.connect_to_queue().write(std::string{input});
    for (const char* sub : {"bystander-1", "bystander-2", "bystander-3"}) match.seek(sub);
    match.run_for(1s);
    require(std::ranges::count(match.seekers(), "", &testing::QueueMatch::Seeker::room) <= 1,
            "bystanders are matched");
}

/// The bus and the store are trusted, so they may spoil a match, but must not bring a process down.
void upset_matcher(std::string_view input) {
    testing::QueueMatch match{queued_game()};
    LocalStore store{match.store(), [&](const auto& action) { action(match.now()); }};
    store.put(fuzzed_ledger, 0, [&] { return std::string{input}; }, [](const Store::Result&, TimePoint) {});
    match.run_for(10ms);
    match.seek("ada");
    match.run_for(150ms);
    match.bus().publish(subjects::to_matcher(1), std::string{input});
    match.bus().publish(subjects::from_matchers(1), std::string{input});
    match.seek("bob");
    match.run_for(1s);
}

void run_queue(std::string_view input) {
    ask_for_match(input);
    upset_matcher(input);
    const std::vector<Ticket> tickets(4, {.players = {{}}});
    if (const auto answer = parse<v1::QueueAnswer>(input))
        std::ignore = check_lineups({}, tickets, lineups_in(*answer));
}

Inputs queue_seeds() {
    Inputs inputs{
        R"({"game":"still","key":"0123456789abcdef","token":"eve:1000","options":{"map":"ice"}})",
        R"({"game":"still","queue":"pairs","key":"0123456789abcdef","party":{"code":"a","size":2}})"};
    testing::QueueMatch match{queued_game()};
    match.bus().loses = [&](std::string_view subject, const std::string& payload) {
        if (subject.find("matcher") != std::string_view::npos) inputs.push_back(payload);
        return false;
    };
    match.run_for(10ms);
    match.seek("ada");
    match.seek("bob");
    match.run_for(1s);
    inputs.push_back(match.store().entries.at(fuzzed_ledger).value);
    v1::QueueAnswer answer;
    answer.add_lineups()->add_teams()->add_tickets(3);
    inputs.push_back(answer.SerializeAsString());
    return inputs;
}

}  // namespace

const Target queues{"queues", queue_seeds, run_queue, false};

}  // namespace tickwire::fuzz
