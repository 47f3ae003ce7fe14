#pragma once

#include "tests/support/virtual_console.hpp"
#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {

class WithConsole : public ::testing::Test {
protected:
    VirtualClient& joined(ClientOptions options = {}, Duration latency = 10ms) {
        VirtualClient& client = match.join(std::move(options), {.latency = latency});
        match.run_for(500ms);
        return client;
    }

    ConsolePage& overview() {
        ConsolePage& page = console.sign_in();
        match.run_for(2s);
        return page;
    }

    ConsolePage& opened(const std::string& room = "runners") {
        ConsolePage& page = console.sign_in();
        page.open("runners", room);
        match.run_for(2s);
        return page;
    }

    Runners game;
    Match match{game.definition()};
    VirtualConsole console{match};
};

}  // namespace tickwire::testing
