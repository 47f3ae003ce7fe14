#include "clients/lobby/queue_core.hpp"
#include "clients/lobby/room_watch_core.hpp"

#include <tickwire/limits.hpp>

#include <gmock/gmock.h>
#include <boost/json/parse.hpp>

#include <set>

namespace tickwire::lobby_tests {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;

/// A core with a fake clock, and a socket whose far end is the test. It fails a command that is out of turn.
template <class Core>
class Driven {
public:
    template <class... Arguments>
    explicit Driven(const Arguments&... arguments) : core(arguments...) {
        poll();
    }

    /// Returns the request.
    std::string open() {
        core.handle_open(now);
        poll();
        return std::exchange(sent_, "");
    }

    void answer(std::string_view text) {
        core.handle_message(text, now);
        poll();
    }

    void fail(CloseCode code) {
        has_socket = false;
        core.handle_close({code, "the cause"}, now);
        poll();
    }

    /// Jumps to the core's deadline, and returns how far off that was.
    Duration wait() {
        const TimePoint before = std::exchange(now, core.deadline().value());
        poll();
        return now - before;
    }

    void poll() {
        while (auto command = core.poll(now)) {
            EXPECT_NE(std::holds_alternative<ClientCore::Connect>(*command), has_socket);
            const auto* disconnect = std::get_if<ClientCore::Disconnect>(&*command);
            has_socket = disconnect == nullptr;
            if (disconnect != nullptr) hang_ups.push_back(disconnect->closure.code);
            if (const auto* send = std::get_if<ClientCore::Send>(&*command)) sent_ = send->bytes;
        }
    }

    [[nodiscard]] bool has_ended_with(CloseCode code) const {
        return core.state() == ConnectionState::closed && core.closure().code == code && !has_socket &&
               !core.deadline();
    }

    Core core;
    TimePoint now{1h};
    bool has_socket = false;
    std::vector<CloseCode> hang_ups;

private:
    std::string sent_;
};

std::string listed(const std::string& name, int players = 1) {
    return R"({"game":"go","name":")" + name + R"(","players":)" + std::to_string(players) +
           R"(,"capacity":2,"locked":false})";
}

std::string page_of(const std::string& rooms) {
    return R"({"rooms":[)" + rooms + "]}";
}

class WatchedRooms : public ::testing::Test {
protected:
    Driven<RoomWatchCore> watch{
        ListRoomsOptions{.game = "go", .token = "t", .timeout = 4s, .filter = {{"mode", "a & b"}}}};
};

TEST_F(WatchedRooms, ArePagesWithEachChangeApplied) {
    EXPECT_EQ(watch.open(), "game=go&filter.mode=a%20%26%20b&token=t");
    EXPECT_FALSE(watch.core.take_page());

    watch.answer(page_of(""));
    EXPECT_THAT(watch.core.take_page(), Optional(IsEmpty()));

    watch.answer(R"({"gone":[],"rooms":[)" + listed("c") + "," + listed("b") + "]}");
    watch.answer(R"({"gone":["go/b"],"rooms":[)" + listed("c", 2) + "," + listed("a") + "]}");
    EXPECT_THAT(watch.core.take_page(),
                Optional(ElementsAre(RoomListing{"go", "a", 1, 2}, RoomListing{"go", "c", 2, 2})));
    EXPECT_FALSE(watch.core.take_page());
}

TEST_F(WatchedRooms, OutlastSilenceAndAnyOutageAfterTheFirstPage) {
    const std::string query = watch.open();
    watch.answer(page_of(listed("old")));
    std::ignore = watch.core.take_page();
    watch.now += 10s;
    watch.answer(R"({"rooms":[],"gone":[]})");
    EXPECT_FALSE(watch.core.take_page());

    EXPECT_EQ(watch.wait(), RoomWatchCore::max_silence);
    EXPECT_THAT(watch.hang_ups, ElementsAre(CloseCode::timed_out));
    std::set<Duration> delays;
    for (int attempt = 0; attempt < 200; ++attempt) {
        delays.insert(watch.wait());
        watch.fail(CloseCode::lost);
    }
    EXPECT_EQ(watch.core.state(), ConnectionState::reconnecting);
    EXPECT_LT(*delays.begin(), RoomWatchCore::max_retry_delay / 10);
    EXPECT_GT(*delays.rbegin(), RoomWatchCore::max_retry_delay / 2);
    EXPECT_LE(*delays.rbegin(), RoomWatchCore::max_retry_delay);

    watch.wait();
    EXPECT_EQ(watch.open(), query);
    watch.answer(page_of(listed("new")));
    EXPECT_EQ(watch.core.state(), ConnectionState::joined);
    EXPECT_THAT(watch.core.take_page(), Optional(ElementsAre(RoomListing{"go", "new", 1, 2})));
}

TEST_F(WatchedRooms, EndIfTheFirstPageIsLate) {
    watch.open();
    EXPECT_EQ(watch.wait(), 4s);
    EXPECT_TRUE(watch.has_ended_with(CloseCode::timed_out));
}

TEST_F(WatchedRooms, EndWithARefusal) {
    watch.open();
    watch.answer(page_of(""));
    watch.fail(CloseCode::unauthorized);
    EXPECT_TRUE(watch.has_ended_with(CloseCode::unauthorized));
}

TEST_F(WatchedRooms, EndWithAnAnswerThatIsNoList) {
    watch.open();
    watch.answer(R"({"rooms":[1]})");
    EXPECT_TRUE(watch.has_ended_with(CloseCode::malformed_message));
}

TEST_F(WatchedRooms, NeverOutgrowAPage) {
    watch.open();
    for (std::size_t room = 0; room <= limits::page_rooms; ++room) {
        ASSERT_TRUE(watch.has_socket);
        watch.answer(R"({"gone":[],"rooms":[)" + listed(std::to_string(room)) + "]}");
    }
    EXPECT_THAT(watch.core.closure().reason, HasSubstr("more than 500 rooms"));
    EXPECT_FALSE(watch.core.take_page());
}

constexpr const char* ticket_key = "0123456789abcdef";
constexpr const char* some_progress = R"({"progress":{"waitedMs":1500,"waiting":3,"gap":62.5,"missing":1}})";

Driven<QueueCore> enter_queue() {
    return Driven<QueueCore>{
        FindMatchOptions{.game = "go", .token = "t", .party = {{"us", 2}}, .options = {{"map", "\"ice\""}}},
        std::string{ticket_key}};
}

class QueueWait : public ::testing::Test {
protected:
    Driven<QueueCore> queue = enter_queue();
};

TEST_F(QueueWait, ReportsProgressAndEndsWithASeat) {
    EXPECT_EQ(boost::json::parse(queue.open()),
              boost::json::parse(R"({"game":"go","queue":"","token":"t","key":"0123456789abcdef",)"
                                 R"("isRetry":false,"party":{"code":"us","size":2},)"
                                 R"("options":{"map":"\"ice\""}})"));
    queue.answer(some_progress);
    queue.answer(R"({"fromALaterVersion":1})");
    const QueueProgress progress = queue.core.take_progress().value();
    EXPECT_EQ(std::tuple(progress.waited, progress.waiting, progress.gap, progress.missing),
              std::tuple(1500ms, 3U, 62.5, 1U));
    EXPECT_FALSE(queue.core.take_progress());
    EXPECT_FALSE(queue.core.match());

    queue.answer(R"({"room":"K7QX"})");

    EXPECT_TRUE(queue.has_ended_with(CloseCode::normal));
    const ClientOptions seat = queue.core.match().value();
    EXPECT_THAT((std::array{seat.game, seat.room, seat.token, seat.reservation}),
                ElementsAre("go", "K7QX", "t", ticket_key));
    EXPECT_TRUE(seat.must_exist);
}

TEST_F(QueueWait, AsksAgainWithTheSameKeyAndAFreshToken) {
    queue.open();
    EXPECT_EQ(queue.wait(), QueueCore::max_silence);
    EXPECT_THAT(queue.hang_ups, ElementsAre(CloseCode::timed_out));
    EXPECT_LE(queue.wait(), QueueCore::max_retry_delay);
    queue.core.set_token("fresh");

    const boost::json::value request = boost::json::parse(queue.open());

    EXPECT_EQ(request.at("key"), ticket_key);
    EXPECT_EQ(request.at("token"), "fresh");
    EXPECT_EQ(request.at("isRetry"), true);
}

TEST_F(QueueWait, EndsAtOnceIfTheServerCannotBeReached) {
    queue.fail(CloseCode::lost);
    EXPECT_TRUE(queue.has_ended_with(CloseCode::lost));
}

TEST_F(QueueWait, EndsAtOnceIfTheFirstRequestIsTurnedDown) {
    queue.open();
    queue.fail(CloseCode::unavailable);
    EXPECT_TRUE(queue.has_ended_with(CloseCode::unavailable));
}

TEST_F(QueueWait, RetriesForThirtySecondsAfterTheLastNews) {
    queue.open();
    queue.now += 10s;
    queue.answer(some_progress);
    const TimePoint last_news = queue.now;

    while (queue.has_socket) {
        queue.fail(CloseCode::unavailable);
        queue.wait();
    }

    EXPECT_TRUE(queue.has_ended_with(CloseCode::unavailable));
    EXPECT_GT(queue.now - last_news, QueueCore::max_outage);
    EXPECT_LE(queue.now - last_news, QueueCore::max_outage + QueueCore::max_retry_delay);
}

TEST_F(QueueWait, DoesNotAskAgainAfterASleep) {
    queue.open();
    queue.fail(CloseCode::lost);
    queue.wait();
    queue.now += 5min;

    EXPECT_EQ(queue.open(), "");
    EXPECT_TRUE(queue.has_ended_with(CloseCode::lost));
}

TEST_F(QueueWait, IsCancelledByANormalCloseAndThenHearsNothing) {
    queue.open();
    queue.core.leave();
    queue.answer(R"({"room":"late"})");
    queue.fail(CloseCode::lost);

    EXPECT_THAT(queue.hang_ups, ElementsAre(CloseCode::normal));
    EXPECT_TRUE(queue.has_ended_with(CloseCode::normal));
    EXPECT_FALSE(queue.core.match());
}

TEST(QueueAnswers, ThatAreMalformedEndTheWait) {
    for (const char* text : {"", "[]", R"({"room":""})", R"({"room":"a\u0000"})", R"({"progress":{}})"}) {
        Driven<QueueCore> queue = enter_queue();
        queue.open();
        queue.answer(text);
        EXPECT_TRUE(queue.has_ended_with(CloseCode::malformed_message)) << text;
        EXPECT_FALSE(queue.core.match());
    }
}

}  // namespace
}  // namespace tickwire::lobby_tests
