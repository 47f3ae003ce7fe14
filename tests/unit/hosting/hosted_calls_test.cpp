#include "tests/support/virtual_host.hpp"
#include "tests/unit/match/desk.hpp"

namespace tickwire::testing {
namespace {

class HostedCalls : public MatchTest {
protected:
    void SetUp() override {
        match.run_for(10ms);
        client = &joined({.game = "hosted"});
    }

    static void declare_ask(v1::Declaration& declaration) {
        v1::Welcome welcome;
        to_proto(RoomInfo{.schema = {.requests = {ask}}}, welcome);
        *declaration.mutable_schema()->mutable_requests() = welcome.schema().requests();
    }

    /// The calls of one kind that the host has had.
    [[nodiscard]] std::vector<v1::Call> calls(v1::Call::BodyCase kind) const {
        std::vector<v1::Call> found;
        for (const std::string& bytes : host.socket.received) {
            const v1::HostNotice notice = parse<v1::HostNotice>(bytes).value();
            for (const v1::Call& call : notice.turn().calls()) {
                if (call.body_case() == kind) found.push_back(call);
            }
        }
        return found;
    }

    static v1::Report::Reply& add_reply(v1::Report& report, const v1::Call& call) {
        v1::Report::Reply& reply = *report.add_replies();
        reply.set_player(call.handle_request().player());
        reply.set_request(call.handle_request().request());
        reply.set_kind(call.handle_request().kind());
        return reply;
    }

    static v1::Report::Timer& add_timer(v1::Report& report, const std::string& name, std::uint64_t frame) {
        v1::Report::Timer& timer = *report.add_timers();
        timer.set_name(name);
        timer.set_frame(frame);
        return timer;
    }

    void report(std::function<void(v1::Report&)> amend) {
        host.amend_next = std::move(amend);
        match.run_for(300ms);
    }

    VirtualHost host{match, match.add_hosting(), declare_ask};
    VirtualClient* client = nullptr;
};

TEST_F(HostedCalls, PassRequestsToTheHostAndItsFirstRepliesBack) {
    for (int value = 1; value <= 3; ++value) make_request(match, *client, value);
    match.run_for(300ms);
    const std::vector<v1::Call> requests = calls(v1::Call::kHandleRequest);
    ASSERT_EQ(requests.size(), 3U);
    EXPECT_THAT(requests[2].handle_request().args().numbers(), ElementsAre(3));

    report([&](v1::Report& report) {
        write_exact(record_of(ask.reply, 10), *add_reply(report, requests[0]).mutable_values());
        add_reply(report, requests[0]).set_failure("again");
        add_reply(report, requests[1]).set_failure("no");
        add_reply(report, requests[2]).set_player(99);
        add_reply(report, requests[2]);
    });
    EXPECT_THAT(outcomes_of(*client), ElementsAre("1: 10", "2 failed: no", "3: 0"));
}

TEST_F(HostedCalls, FireTheTimersThatAReportLeavesSet) {
    report([](v1::Report& report) {
        add_timer(report, "late", 120);
        add_timer(report, "cancelled", 60);
        report.add_timers()->set_name("cancelled");
        add_timer(report, "replaced", 600);
        v1::Report::Timer& replaced = add_timer(report, "replaced", 0);
        replaced.set_id(7);
        replaced.set_data("\xff data");
    });
    std::vector<v1::Call> fired = calls(v1::Call::kHandleTimer);
    ASSERT_EQ(fired.size(), 1U);
    EXPECT_EQ(fired[0].handle_timer().id(), 7U);
    EXPECT_EQ(fired[0].handle_timer().data(), "\xff data");

    match.run_for(12s);
    fired = calls(v1::Call::kHandleTimer);
    ASSERT_EQ(fired.size(), 2U);
    EXPECT_EQ(fired[1].handle_timer().name(), "late");
}

TEST_F(HostedCalls, CloseTheRoomForATimerThatPassesALimit) {
    report([](v1::Report& report) { add_timer(report, "big", 60).set_data(std::string(4097, 'x')); });
    EXPECT_THAT(host.calls.back(), HasSubstr("'big' takes 4097 bytes"));
}

TEST_F(HostedCalls, CloseTheRoomForAReplyOfAnUnknownKind) {
    report([](v1::Report& report) { report.add_replies()->set_kind(1); });
    EXPECT_THAT(host.calls.back(), HasSubstr("no kind of request at index 1"));
}

}  // namespace
}  // namespace tickwire::testing
