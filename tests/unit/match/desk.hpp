#pragma once

#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {

inline constexpr Field<std::vector<std::string>> pages{"pages"};
inline const RequestKind ask{.args = {"ask", {number}}, .reply = {number, pages}};

[[nodiscard]] inline Record record_of(const Kind& kind, int value) {
    Record record{kind};
    record.set(number, value);
    return record;
}

/// A game with no tick, which leaves its requests and timers to the test. It must outlive the match.
struct Desk {
    class Rules final : public Game {
    public:
        Rules(World& world, Desk& desk) : desk_(desk) {
            desk.world = &world;
            if (desk.on_create) desk.on_create();
        }

        void handle_event(Player& /*player*/, const Record& event) override {
            desk_.handled.push_back(event.get(number));
            if (desk_.on_event) desk_.on_event();
        }

        void handle_request(Player& /*player*/, Request request) override {
            desk_.handled.push_back(request.args.get(number));
            desk_.requests.push_back(request);
            if (desk_.on_request) desk_.on_request(request);
        }

        void handle_timer(const std::string& name, const Record& data) override {
            desk_.fired.emplace_back(name, desk_.world->frame());
            if (desk_.on_timer) desk_.on_timer(name, data);
        }

        [[nodiscard]] std::optional<Record> save() const override { return Record{}; }

    private:
        Desk& desk_;
    };

    [[nodiscard]] GameDefinition definition() {
        return {.name = "desk",
                .schema = {.room = {score}, .events = {note}, .requests = {ask}},
                .create = [this](World& created) { return std::make_unique<Rules>(created, *this); }};
    }

    /// Of the room that was opened last.
    World* world = nullptr;
    std::function<void()> on_create;
    std::function<void()> on_event;
    std::function<void(const Request&)> on_request;
    std::function<void(const std::string& name, const Record& data)> on_timer;
    /// The numbers of the notes and requests, in the order in which the game got them.
    std::vector<int> handled;
    std::vector<Request> requests;
    std::vector<std::pair<std::string, Frame>> fired;
};

/// Makes a request whose id and argument are both `value`.
inline void make_request(Match& match, VirtualClient& client, int value, Duration timeout = 60s) {
    const auto id = static_cast<RequestId>(value);
    if (const auto error = client.core().request(id, record_of(ask.args, value), timeout, match.now()))
        misuse(error->message);
    client.flush();
}

/// The outcomes since the last call, such as "1: 10" for a reply and "2 failed: no".
[[nodiscard]] inline std::vector<std::string> outcomes_of(VirtualClient& client) {
    constexpr std::array codes{" failed: ", " timed out: ", " closed: ", " lost: "};
    std::vector<std::string> texts;
    for (const auto& [id, result] : client.core().take_outcomes()) {
        const auto* failure = std::get_if<RequestFailure>(&result);
        texts.push_back(std::to_string(id) +
                        (failure != nullptr
                             ? codes.at(static_cast<std::size_t>(failure->code)) + failure->message
                             : ": " + std::to_string(std::get<Record>(result).get(number))));
    }
    return texts;
}

/// A match of `Desk` with one player.
class DeskTest : public ::testing::Test {
protected:
    DeskTest() { match.run_for(500ms); }

    /// Runs an action inside a call to the game.
    void in_game(std::function<void()> action) {
        desk.on_event = std::move(action);
        ASSERT_FALSE(client.core().send(note_of(0)));
        client.flush();
        match.run_for(100ms);
        desk.on_event = nullptr;
    }

    void hand_over() {
        match.add_simulation();
        match.run_for(500ms);
        match.drain_simulation(0);
        match.run_for(2s);
        ASSERT_EQ(match.simulation(0).stats().rooms_handed_over, 1U);
    }

    void crash() {
        match.add_simulation();
        match.crash_simulation(0);
        match.run_for(5s);
        ASSERT_EQ(client.core().stats().rollbacks, 1U);
    }

    Desk desk;
    Match match{desk.definition()};
    VirtualClient& client = match.join({}, {.latency = 20ms});
};

}  // namespace tickwire::testing
