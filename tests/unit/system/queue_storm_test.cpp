// Players and parties queue while gateways and simulations die, stall and are cut off, on a bus that loses,
// repeats and delays messages.

#include "proto/mapping/mapping.hpp"
#include "tests/support/queue_match.hpp"
#include "tests/unit/system/seeds.hpp"

#include <gtest/gtest.h>

#include <set>

namespace tickwire::testing {
namespace {

using namespace std::chrono_literals;

class QueueStorm {
public:
    explicit QueueStorm(std::uint32_t seed) : random_(seed), match_(definition(seed), seed) {
        match_.add_gateway();
        match_.add_simulation();
        match_.run_for(300ms);
        match_.bus().faults = {.loss = 0.03, .repeats = 0.05, .delay = 30ms};
        match_.bus().loses = std::bind_front(&QueueStorm::watch, this);
    }

    void run() {
        for (int step = 0; step < 40; ++step) {
            act();
            match_.run_for(std::chrono::milliseconds{random_() % 300});
        }
        match_.bus().faults = {};
        match_.run_for(15s);
        judge();
    }

private:
    static GameDefinition definition(std::uint32_t seed) {
        // Its rooms have no tick, and so cost little.
        GameDefinition game{.name = "still", .create = [](World&) { return std::make_unique<Game>(); }};
        game.queues = {{.name = "pairs", .team_size = 2, .gap_per_second = 500, .seat_wait = 2s}};
        if (seed % 2 == 0)
            game.queues[0].rate = [](const TextMap& claims) { return std::stod(claims.at("rating")); };
        return game;
    }

    void act() {
        const auto draw = random_() % 24;
        const std::size_t gateway = gateways_[random_() % 2];
        const auto a_while = std::chrono::milliseconds{500 + random_() % 3500};
        if (draw == 0) {
            match_.add_gateway();
            match_.crash_gateway(gateway);
            *std::ranges::find(gateways_, gateway) = gateways_made_++;
        } else if (draw == 1) {
            match_.add_simulation();
            match_.crash_simulation(matcher_++);
        } else if (draw == 2) {
            match_.stall_simulation(a_while, matcher_);
        } else if (draw <= 4) {
            // With only its directory cut off, a gateway stays with a matcher that the other may have left.
            draw == 3 ? match_.isolate_gateway(gateway, true) : match_.Match::isolate_gateway(gateway, true);
            match_.agenda().at(match_.now() + a_while,
                               [this, gateway] { match_.isolate_gateway(gateway, false); });
        } else if (draw < 8 && !match_.seekers().empty()) {
            QueueMatch::Seeker& seeker = match_.seekers()[random_() % match_.seekers().size()];
            if (seeker.is_waiting()) draw == 5 ? seeker.cancel() : seeker.socket->reset();
        } else {
            arrive(draw % 4 == 0 ? 2 : 1);
        }
    }

    void arrive(std::uint32_t size) {
        v1::FindMatch wish;
        if (size > 1) {
            wish.mutable_party()->set_code("party-" + std::to_string(match_.seekers().size()));
            wish.mutable_party()->set_size(size);
        }
        for (std::uint32_t member = 0; member < size; ++member)
            match_.seek(std::to_string(match_.seekers().size()) + ":" + std::to_string(random_() % 1000),
                        wish);
    }

    /// Notes each match that a matcher announces.
    bool watch(std::string_view subject, const std::string& payload) {
        if (!subject.starts_with("tickwire.from-matchers")) return false;
        const v1::QueuePacket packet = *parse<v1::QueuePacket>(payload);
        for (const std::string& item : packet.parcel().items()) {
            const v1::MadeMatch made = parse<v1::QueueReply>(item)->match();
            for (const v1::Reservation& seat : made.command().reserve())
                seats_[seat.key()].insert({made.room(), seat.groups(0)});
        }
        return false;
    }

    void judge() {
        std::map<std::string, std::set<Seat>> by_party;
        std::size_t unmatched = 0;
        for (const QueueMatch::Seeker& seeker : match_.seekers()) {
            const std::set<Seat>& seats = seats_[seeker.wish.key()];
            ASSERT_LE(seats.size(), 1U) << seeker.wish.key() << " has two matches";
            if (seeker.wish.has_party())
                by_party[seeker.wish.party().code()].insert(seats.begin(), seats.end());
            if (seeker.closure) {
                ASSERT_EQ(*seeker.closure, Closure{}) << seeker.closure->reason;
                continue;
            }
            ASSERT_EQ(seeker.room, seats.empty() ? "" : seats.begin()->first) << seeker.wish.key();
            if (seats.empty() && seeker.progress.back().missing() == 0) ++unmatched;
        }
        for (const auto& [code, seats] : by_party) ASSERT_LE(seats.size(), 1U) << code << " has been split";
        EXPECT_LT(unmatched, 4U);
    }

    /// A room and a team.
    using Seat = std::pair<std::string, std::string>;

    std::mt19937 random_;
    QueueMatch match_;
    std::array<std::size_t, 2> gateways_{0, 1};
    std::size_t gateways_made_ = 2;
    /// The oldest simulation that lives.
    std::size_t matcher_ = 0;
    /// By key.
    std::map<std::string, std::set<Seat>> seats_;
};

TEST(QueueStorms, GiveEachTicketOneMatch) {
    const Seeds seeds;
    for (std::uint32_t seed = seeds.first; seed < seeds.first + seeds.count && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        QueueStorm{seed}.run();
    }
}

}  // namespace
}  // namespace tickwire::testing
