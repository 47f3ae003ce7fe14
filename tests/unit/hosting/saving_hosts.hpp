#pragma once

#include "tests/support/virtual_host.hpp"
#include "tests/unit/match/fixture.hpp"

namespace tickwire::testing {

using ::testing::Contains;
using ::testing::IsEmpty;
using ::testing::Not;

/// A match with hosts of revision 2.
class SavingHosts : public MatchTest {
protected:
    /// A host whose save is its name. With no name, it does not save.
    VirtualHost& hosted(std::optional<std::string> name, Link link = {},
                        const VirtualHost::Adjust& adjust = {}) {
        const auto declare = [&](v1::Declaration& declaration) {
            declaration.set_revision(2);
            if (adjust) adjust(declaration);
        };
        VirtualHost& host = hosts.emplace_back(match, *hosting, declare, link);
        host.save = std::move(name);
        match.run_for(10ms + 2 * link.latency);
        return host;
    }

    VirtualClient& guest(const std::string& room = "hosted") {
        VirtualClient& client = joined({.game = "hosted", .room = room});
        match.run_for(500ms);
        return client;
    }

    /// Runs until the host's next Turn that asks for a save has arrived.
    void run_to_save(VirtualHost& host) {
        const std::size_t seen = host.turns.size();
        while (host.turns.size() == seen || !host.turns.back().save()) match.run_for(1ms);
    }

    /// Runs for a while, and returns the client's longest wait for a snapshot.
    Duration longest_pause(VirtualClient& client, Duration duration) {
        Duration longest{};
        TimePoint last = match.now();
        for (const TimePoint end = last + duration; match.now() < end;) {
            const std::uint64_t before = client.core().stats().snapshots;
            match.run_for(5ms);
            longest = std::max(longest, match.now() - last);
            if (client.core().stats().snapshots != before) last = match.now();
        }
        return longest;
    }

    static void expect_went_on(VirtualClient& client, std::uint64_t rollbacks) {
        EXPECT_EQ(client.core().state(), ConnectionState::joined);
        EXPECT_EQ(client.attempts(), 1U);
        EXPECT_EQ(client.core().stats().rollbacks, rollbacks);
        EXPECT_EQ(client.core().stats().restarts, 0U);
    }

    static void set_timer(v1::Report& report, const std::string& name, Frame frame) {
        v1::Report::Timer& timer = *report.add_timers();
        timer.set_name(name);
        timer.set_frame(static_cast<std::uint64_t>(frame));
    }

    static Frame frame_of(const VirtualHost& host) {
        return static_cast<Frame>(host.turns.back().calls().rbegin()->tick().frame());
    }

    static inline const Link far{.latency = 100ms};
    Hosting* hosting = &match.add_hosting();
    std::deque<VirtualHost> hosts;
};

}  // namespace tickwire::testing
