#pragma once

#include "tests/support/queue_match.hpp"
#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {

using Seeker = QueueMatch::Seeker;
using ::testing::Contains;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Optional;

inline v1::FindMatch in_party(const std::string& code, std::uint32_t size) {
    v1::FindMatch wish;
    wish.mutable_party()->set_code(code);
    wish.mutable_party()->set_size(size);
    return wish;
}

/// Runners with one queue, "ranked", on two gateways.
class Ranked : public ::testing::Test {
protected:
    void start(QueueDefinition queue = {}) {
        queue.name = "ranked";
        GameDefinition definition = game.definition(4);
        definition.queues = {std::move(queue)};
        definition.check_options = [](const TextMap& options) -> std::optional<std::string> {
            if (options.value_or("map", "") == "moon") return "no such map";
            return std::nullopt;
        };
        game.on_join = [this](const Player& player) { teams[player.claims.at("sub")] = player.groups; };
        match.emplace(definition).add_gateway();
        match->run_for(300ms);
    }

    /// The state in which a client with these options ends up, or why it is closed.
    std::string join(ClientOptions options) {
        const ClientCore& core = match->join(std::move(options)).core();
        match->run_for(300ms);
        return core.state() == ConnectionState::joined ? "joined" : core.closure().reason;
    }

    Closure refusal_of(const std::string& token, v1::FindMatch wish = {}) {
        const Seeker& seeker = match->seek(token, std::move(wish));
        match->run_for(1s);
        return seeker.closure.value_or(Closure{});
    }

    Runners game;
    std::optional<QueueMatch> match;
    /// The groups that each sub has joined with.
    std::map<std::string, std::vector<std::string>> teams;
};

}  // namespace tickwire::testing
