#pragma once

#include "tests/c/c_client.hpp"
#include "tests/support/runners.hpp"

namespace tickwire::testing {

/// One player of the game "runners", who has joined.
class RunnersMatch : public ::testing::Test {
protected:
    explicit RunnersMatch(Link link = {.latency = 20ms}) : client(match, options_for("runners"), link) {
        match.run_for(1s);
    }

    void send_note(int value) {
        const CRecord event{tickwire_kinds_find(client.room().events, "note")};
        ok(tickwire_record_set_integer(event, "number", value));
        ok(tickwire_client_send(client.handle, event));
    }

    void predict_with(decltype(tickwire_prediction::step) step, void* context) {
        tickwire_prediction prediction = tickwire_prediction_defaults();
        prediction.step = step;
        prediction.context = context;
        ok(tickwire_client_set_prediction(client.handle, &prediction));
    }

    Runners runners;
    Match match{runners.definition()};
    CClient client;
};

}  // namespace tickwire::testing
