#include "tests/support/allocation_count.hpp"
#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {
namespace {

/// A gateway of its own in a match, whose players each send an input for each snapshot.
class Crowd final : private Bus {
public:
    static constexpr std::size_t max_size = 200;

    /// The gateway's, and none of the simulation's or the test's.
    std::size_t allocations = 0;
    std::size_t messages_published = 0;

    explicit Crowd(std::size_t size) : players_(size) {
        match_.run_for(1s);
        for (Player& player : players_) {
            player.id = gateway_.handle_open(player, match_.now());
            gateway_.handle_message(player.id, join_message(), match_.now());
        }
        gateway_.flush(match_.now());
        play(10);
        // Coding a state allocates for its entities' strings, so crowds of all sizes get states of one size.
        while (game_.world->entities().size() < max_size) game_.world->spawn(runner);
        play(10);
        allocations = messages_published = 0;
    }

    void play(int snapshots) {
        for (int i = 0; i < snapshots; ++i) {
            match_.run_for(50ms);
            const std::string input = inputs_message(++inputs_, 1, 100);
            count([&] {
                for (const Player& player : players_) gateway_.handle_message(player.id, input, match_.now());
                gateway_.flush(match_.now());
                gateway_.advance(match_.now());
            });
        }
    }

    [[nodiscard]] v1::Personal last_personal() const {
        return read_message(players_.back().last_message).snapshot().personal();
    }

private:
    struct Player final : Peer {
        Player() { last_message.reserve(16'384); }

        void send(std::span<const std::string_view> parts) override {
            last_message.clear();
            for (const std::string_view part : parts) last_message += part;
        }
        [[nodiscard]] bool is_backed_up() const override { return false; }
        void close(const Closure& closure) override { ADD_FAILURE() << closure.reason; }

        ConnectionId id = 0;
        std::string last_message;
    };

    void count(const auto& work) {
        const std::size_t before = allocation_count();
        work();
        allocations += allocation_count() - before;
    }

    void publish(std::string_view subject, std::string payload) override {
        ++messages_published;
        port_.publish(subject, std::move(payload));
    }

    std::unique_ptr<Subscription> subscribe(std::string subject, Handler handler) override {
        return port_.subscribe(std::move(subject), [this, handler](std::string_view payload, TimePoint now) {
            count([&] { handler(payload, now); });
        });
    }

    [[nodiscard]] std::size_t max_payload_bytes() const override { return port_.max_payload_bytes(); }

    Runners game_;
    Match match_{game_.definition(max_size)};
    Bus& port_ = match_.bus().connect();
    std::vector<Player> players_;
    Gateway gateway_{*this, {.id = 99}};
    std::uint64_t inputs_ = 0;
};

TEST(BusyGateways, PassOnInputsThatComeTogetherInOneMessage) {
    Crowd crowd{20};
    crowd.play(10);
    EXPECT_EQ(crowd.messages_published, 10U);
    EXPECT_EQ(crowd.last_personal().last_input(), 29U);
}

TEST(BusyGateways, AllocateNothingForAPlayersInputOrSnapshot) {
    constexpr int snapshots = 10;
    Crowd few{20};
    Crowd many{Crowd::max_size};
    few.play(snapshots);
    many.play(snapshots);

    ASSERT_EQ(many.last_personal().owned_size(), 1);
    // One for each player would add 180 to every snapshot.
    EXPECT_NEAR(many.allocations, few.allocations, 10 * snapshots);
}

}  // namespace
}  // namespace tickwire::testing
