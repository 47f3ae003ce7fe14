// Any messages, cuts and waits into the cores of a live list and of a wait for a match, and the same
// messages through the C library.

#include "clients/lobby/queue_core.hpp"
#include "clients/lobby/room_watch_core.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/target.hpp"

#include <tickwire/tickwire.h>
#include <tickwire/limits.hpp>

#include <algorithm>
#include <span>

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

void require_lobby_call(tickwire_result result) {
    require(result == TICKWIRE_OK, "whatever a server says, no call fails");
}

/// Opens the connection, and calls `read` after each of the script's messages.
void answer_in_c(tickwire_connection connection, const Script& script, const auto& read) {
    tickwire_command command{};
    require_lobby_call(tickwire_connection_poll(connection, 0, &command));
    require_lobby_call(tickwire_connection_handle_open(connection, 0));
    for (const Script::Step& step : script.steps) {
        const auto* message = std::get_if<std::string>(&step);
        if (message == nullptr) continue;
        const auto size = static_cast<std::int32_t>(message->size());
        require_lobby_call(tickwire_connection_handle_message(connection, message->data(), size, 0));
        read();
    }
}

void watch_in_c(const Script& script) {
    const tickwire_room_watch_options options = tickwire_room_watch_options_defaults();
    tickwire_room_watch watch{};
    require_lobby_call(tickwire_room_watch_create(&options, &watch));
    answer_in_c(tickwire_room_watch_connection(watch), script, [&] {
        tickwire_room_watch_status status{};
        require_lobby_call(tickwire_room_watch_get_status(watch, &status));
        std::string text = status.close_reason;
        for (const tickwire_room_listing& room : std::span(status.rooms, status.room_count)) {
            text.append(room.game).append(room.name);
            for (const tickwire_option& entry : std::span(room.metadata.items, room.metadata.count))
                text.append(entry.name).append(entry.value);
        }
        require(status.page_version > 0 || text == status.close_reason, "rooms come only in a page");
    });
    require_lobby_call(tickwire_room_watch_destroy(watch));
}

void queue_in_c(const Script& script) {
    const tickwire_queue_options options = tickwire_queue_options_defaults();
    tickwire_queue queue{};
    require_lobby_call(tickwire_queue_create(&options, &queue));
    answer_in_c(tickwire_queue_connection(queue), script, [&] {
        tickwire_queue_status status{};
        tickwire_client_options seat{};
        require_lobby_call(tickwire_queue_get_status(queue, &status));
        const bool has_seat = tickwire_queue_get_match(queue, &seat) == TICKWIRE_OK;
        require(has_seat == status.has_match && (!has_seat || is_valid_name(seat.room)),
                "a match has a seat");
    });
    require_lobby_call(tickwire_queue_destroy(queue));
}

void run_lobby_answers(std::string_view input) {
    const Script script = read_script(input);
    watch_in_c(script);
    queue_in_c(script);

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
