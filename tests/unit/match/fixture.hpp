#pragma once

#include "tests/support/match.hpp"
#include "tests/support/messages.hpp"
#include "tests/support/runners.hpp"

#include <gmock/gmock.h>

namespace tickwire::testing {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A match of `Runners` at the default rates.
class MatchTest : public ::testing::Test {
protected:
    /// Returns once the client draws the room.
    VirtualClient& joined(ClientOptions options = {}, Link link = {}) {
        VirtualClient& client = match.join(std::move(options), link);
        match.run_for(200ms + 4 * link.latency);
        return client;
    }

    /// A player for whom the test speaks.
    VirtualSocket& raw_player() {
        VirtualSocket& socket = match.connect();
        socket.write(join_message());
        match.run_for(1ms);
        return socket;
    }

    /// Spawns an entity that runs right for ever.
    EntityId spawn_jogger() {
        const EntityId id = game.world->spawn(runner).id();
        game.on_tick = [id](World& world) {
            if (Entity* jogger = world.find(id))
                jogger->set(position, {0.1 * static_cast<double>(world.frame()), 0});
        };
        return id;
    }

    Runners game;
    Match match{game.definition()};
};

MATCHER_P2(IsClosure, code, text, "") {
    *result_listener << "it is " << static_cast<int>(arg.code) << ": " << arg.reason;
    return arg.code == code && arg.reason.find(text) != std::string::npos;
}

}  // namespace tickwire::testing
