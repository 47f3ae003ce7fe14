#pragma once

#include "services/gateway/placing/room_commands.hpp"
#include "tests/unit/match/fixture.hpp"

#include <google/protobuf/text_format.h>

namespace tickwire::testing {

/// Rooms of two seats, which are saved. A token is the player's "sub".
class Duels : public ::testing::Test {
protected:
    using Adjust = void (*)(GameDefinition&);

    explicit Duels(Adjust adjust = nullptr)
        : match(definition(adjust), {.verify_token = [](std::string_view sub) -> TokenResult {
                    return VerifiedToken{sub.empty() ? Claims{} : Claims{{"sub", std::string{sub}}}};
                }}) {
        game.saves = true;
        match.run_for(10ms);
    }

    GameDefinition definition(Adjust adjust) {
        GameDefinition duel = game.definition(2);
        if (adjust != nullptr) adjust(duel);
        return duel;
    }

    /// Gives a RoomCommand, in protobuf's text format, and waits for the outcome.
    RoomCommands::Outcome command(const std::string& text, const RoomAddress& room = {"runners", "duel"}) {
        v1::RoomCommand parsed;
        EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &parsed));
        std::optional<RoomCommands::Outcome> outcome;
        match.gateway().commands().send(
            room, parsed, [&](const RoomCommands::Outcome& given, TimePoint) { outcome = given; },
            match.now());
        while (!outcome) match.run_for(10ms);
        return *outcome;
    }

    /// The code is `normal` if the command was carried out.
    Closure failure_of(const std::string& text, const RoomAddress& room = {"runners", "duel"}) {
        return command(text, room).failure.value_or(Closure{});
    }

    void order(const std::string& text, const RoomAddress& room = {"runners", "duel"}) {
        ASSERT_THAT(failure_of(text, room), IsClosure(CloseCode::normal, ""));
    }

    VirtualClient& joined(ClientOptions options = {}) {
        VirtualClient& client = match.join(std::move(options), {.latency = 10ms});
        match.run_for(300ms);
        return client;
    }

    /// The room that a new client gets into, or else why it does not.
    std::string outcome_of(ClientOptions options = {}) { return place_of(joined(std::move(options))); }

    static std::string place_of(VirtualClient& client) {
        const ClientCore& core = client.core();
        return core.state() == ConnectionState::joined ? core.room()->name : core.closure().reason;
    }

    Runners game;
    Match match;
};

}  // namespace tickwire::testing
