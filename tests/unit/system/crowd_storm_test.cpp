#include "services/gateway/placing/room_commands.hpp"
#include "tests/support/match.hpp"
#include "tests/support/runners.hpp"
#include "tests/unit/system/seeds.hpp"

#include <gtest/gtest.h>

#include <list>
#include <random>

namespace tickwire::testing::crowd {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t seats = 3;

/// Checks whom it is given: never too many, and each for its own mode or with a reservation's group.
class Table final : public Game {
public:
    explicit Table(World& world) : world_(world) {
        world.set_metadata({{"mode", world.options().value_or("mode", "")}});
    }

    void join(Player& player) override {
        EXPECT_LE(++players_, seats);
        const bool is_booked = world_.room_name().starts_with("booked");
        EXPECT_EQ(player.options.value_or("mode", ""), world_.options().value_or("mode", ""));
        EXPECT_EQ(player.options.contains("guest"), is_booked);
        // A room that was lost before its first checkpoint seats its members again without their
        // reservations.
        for (const std::string& group : player.groups) EXPECT_EQ(group, player.options.value_or("guest", ""));
    }

    void leave(Player& /*player*/) override { --players_; }
    [[nodiscard]] std::optional<Record> save() const override { return note_of(0); }
    void restore(const Record& /*saved*/, std::span<Player* const> players) override {
        players_ = players.size();
    }

private:
    World& world_;
    std::size_t players_ = 0;
};

/// Quick joins and bookings, while gateways and simulations die and the bus fails.
class CrowdStorm {
public:
    explicit CrowdStorm(std::uint32_t seed)
        : random_(seed),
          match_({.name = "table",
                  .create = [](World& world) { return std::make_unique<Table>(world); },
                  .capacity = seats},
                 {.rates = {.tick_rate = 10, .send_every = 2}, .seed = seed}) {
        match_.add_simulation();
        match_.add_gateway();
        match_.run_for(1s);
    }

    void run() {
        const std::size_t idle_subscriptions = match_.bus().subscription_count();
        const std::array actions{&CrowdStorm::arrive, &CrowdStorm::arrive, &CrowdStorm::book,
                                 &CrowdStorm::leave,  &CrowdStorm::crash,  &CrowdStorm::trouble_the_bus};
        for (int i = 0; i < 16; ++i) {
            (this->*actions.at(below(actions.size())))();
            match_.run_for(std::chrono::milliseconds{below(below(2) == 0 ? 50 : 1500)});
        }
        match_.bus().faults = {};
        match_.run_for(45s);
        for (const int outcomes : outcomes_) EXPECT_EQ(outcomes, 1);
        for (VirtualClient* client : clients_) {
            const CloseCode code = client->core().closure().code;
            EXPECT_TRUE(is_seated(*client) || code == CloseCode::normal || code == CloseCode::seat_expired ||
                        code == CloseCode::room_full || is_temporary(code))
                << client->core().closure().reason;
        }
        expect_newcomers_to_fill_the_rooms();

        for (VirtualClient* client : clients_) client->core().leave();
        match_.run_for(40s);
        EXPECT_TRUE(match_.gateway(gateways_[0]).rooms().empty());
        EXPECT_EQ(match_.bus().subscription_count(), idle_subscriptions);
    }

private:
    static bool is_seated(VirtualClient& client) { return client.core().state() == ConnectionState::joined; }

    void join(ClientOptions options) {
        clients_.push_back(
            &match_.join(std::move(options), {.latency = std::chrono::milliseconds{below(30)}}));
        clients_.back()->frames_per_second = 2;
    }

    void join_quickly(const std::string& mode) {
        join({.join_options = {{"mode", mode}}, .filter = {{"mode", mode}}});
    }

    void arrive() {
        for (std::size_t count = 1 + below(5); count > 0; --count)
            join_quickly(below(2) == 0 ? "duel" : "race");
    }

    /// One of the two guests never comes. The command goes through the gateway that does not crash.
    void book() {
        const std::string room = "booked-" + std::to_string(outcomes_.size());
        v1::RoomCommand command;
        command.mutable_create();
        for (const std::string guest : {"red", "blue"}) {
            v1::Reservation& seat = *command.add_reserve();
            seat.set_key(guest + "-0123456789abcdef");
            seat.add_groups(guest);
        }
        const auto done = [this, room, &outcomes = outcomes_.emplace_back()](
                              const RoomCommands::Outcome& outcome, TimePoint) {
            ++outcomes;
            if (outcome.failure) {
                EXPECT_EQ(outcome.failure->code, CloseCode::unavailable);
                return;
            }
            join({.room = room, .join_options = {{"guest", "red"}}, .reservation = "red-0123456789abcdef"});
        };
        match_.gateway(gateways_[0]).commands().send({"table", room}, command, done, match_.now());
    }

    void leave() {
        if (!clients_.empty()) clients_.at(below(clients_.size()))->core().leave();
    }

    void crash() {
        if (below(3) == 0) {
            match_.crash_gateway(gateways_[1]++);
            return match_.add_gateway();
        }
        match_.crash_simulation(std::exchange(simulations_.at(below(2)), simulations_made_++));
        match_.add_simulation();
    }

    void trouble_the_bus() {
        match_.bus().faults = {.loss = 0.05 * static_cast<double>(below(5)),
                               .repeats = 0.1,
                               .delay = std::chrono::milliseconds{below(100)}};
    }

    /// Once it is calm, as many players as there are free seats open no room.
    void expect_newcomers_to_fill_the_rooms() {
        const auto free_seats = [this] {
            std::size_t count = 0;
            for (const RoomListing& room : match_.gateway(gateways_[0]).rooms()) {
                if (room.metadata.value_or("mode", "") == "duel") count += room.capacity - room.players;
            }
            return count;
        };
        const std::size_t first = clients_.size();
        for (std::size_t count = free_seats() + seats; count > 0; --count) join_quickly("duel");
        match_.run_for(2s);
        for (std::size_t i = first; i < clients_.size(); ++i) EXPECT_TRUE(is_seated(*clients_[i]));
        EXPECT_EQ(free_seats(), 0U);
    }

    std::size_t below(std::size_t end) { return random_() % end; }

    std::mt19937 random_;
    Match match_;
    std::array<std::size_t, 2> gateways_{0, 1};
    std::array<std::size_t, 2> simulations_{0, 1};
    std::size_t simulations_made_ = 2;
    std::vector<VirtualClient*> clients_;
    std::list<int> outcomes_;
};

TEST(System, CrowdsAndBookingsComeThroughAnyStorm) {
    const Seeds seeds;
    for (std::uint32_t seed = seeds.first; seed <= seeds.first + seeds.count / 10 && !HasFailure(); ++seed) {
        SCOPED_TRACE("FIRST_SEED=" + std::to_string(seed) + " SEEDS=1");
        CrowdStorm{seed}.run();
    }
}

}  // namespace
}  // namespace tickwire::testing::crowd
