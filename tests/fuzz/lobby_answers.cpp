// Any messages, cuts and waits into the cores of a live list and of a wait for a match.

#include "clients/lobby/queue_core.hpp"
#include "clients/lobby/room_watch_core.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/target.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>

namespace tickwire::fuzz {
namespace {

/// A script's waits are stretched, so that one can reach any of the cores' limits.
constexpr int lobby_wait_scale = 40;

void drive_lobby(LobbyCore& core, const Script& script) {
    TimePoint now;
    bool has_socket = false;
    const auto poll = [&] {
        while (const auto command = core.poll(now)) {
            const bool connects = std::holds_alternative<ClientCore::Connect>(*command);
            require(connects != has_socket, "commands come in turn");
            has_socket = !std::holds_alternative<ClientCore::Disconnect>(*command);
            if (connects) core.handle_open(now);
        }
        const bool is_closed = core.state() == ConnectionState::closed;
        require(is_closed ? !has_socket && !core.deadline() : core.deadline() > now, "timers do not spin");
    };
    poll();
    for (const Script::Step& step : script.steps) {
        if (const auto* message = std::get_if<std::string>(&step)) {
            core.handle_message(*message, now);
        } else if (const auto* wait = std::get_if<Duration>(&step)) {
            now += *wait * lobby_wait_scale;
        } else if (std::exchange(has_socket, false)) {
            core.handle_close({CloseCode::lost, "cut"}, now);
        }
        poll();
    }
    if (core.closure().code != CloseCode::normal) require_one_line(core.closure().reason);
}

void run_lobby_answers(std::string_view input) {
    const Script script = read_script(input);

    RoomWatchCore watch{ListRoomsOptions{}};
    drive_lobby(watch, script);
    const auto page = watch.take_page().value_or(std::vector<RoomListing>{});
    const auto address = [](const RoomListing& room) { return std::tie(room.game, room.name); };
    require(page.size() <= limits::page_rooms && std::ranges::is_sorted(page, {}, address),
            "a page is in order, and within its bound");

    QueueCore queue{{.game = "go"}, "0123456789abcdef"};
    drive_lobby(queue, script);
    if (const auto match = queue.match())
        require(is_valid_name(match->room) && queue.state() == ConnectionState::closed, "a match is final");
}

Inputs lobby_answer_seeds() {
    const std::string page =
        R"({"rooms":[{"game":"go","name":"b","players":1,"capacity":2,"locked":true,"metadata":{"a":"b"}}]})";
    const std::string progress = R"({"progress":{"waitedMs":1500,"waiting":3,"gap":62.5,"missing":1}})";
    const Duration pause = std::chrono::milliseconds{100};
    return {
        write_script({.steps = {page, Script::Reconnect{}, pause, page, R"({"rooms":[],"gone":["go/b"]})"}}),
        write_script({.steps = {progress, Script::Reconnect{}, pause, progress, R"({"room":"K7QX"})"}})};
}

}  // namespace

const Target lobby_answers{"lobby_answers", lobby_answer_seeds, run_lobby_answers};

}  // namespace tickwire::fuzz
