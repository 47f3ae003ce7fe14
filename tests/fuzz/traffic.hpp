#pragma once

#include "tests/fuzz/script.hpp"
#include "tests/support/match.hpp"

namespace tickwire::fuzz {

/// A match whose room ticks slowly and holds seats briefly, since simulated time is what a run costs.
[[nodiscard]] testing::Match brief_match(GameDefinition game);

/// A well-behaved client in the room named as the game, drawing seldom for the same reason.
testing::VirtualClient& join(testing::Match& match, ClientOptions options);

struct Traffic {
    Script from_client;
    Script from_server;
};

/// What a real client and server say to each other over a second or so, with a resume half way.
[[nodiscard]] Traffic record_traffic(testing::Match& match, ClientOptions options);

/// That a scene can be drawn, whatever the server sent.
void require_drawable(const Scene& scene, const Schema& schema);

}  // namespace tickwire::fuzz
