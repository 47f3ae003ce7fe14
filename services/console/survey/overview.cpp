#include "services/console/survey/overview.hpp"

#include "services/console/json.hpp"

#include <cctype>

namespace tickwire {
namespace {

namespace json = boost::json;
using Answer = v1::SurveyAnswer;

std::optional<double> tick_ms_of(const Answer::Room& room) {
    return room.has_tick_ms() ? std::optional<double>{room.tick_ms()} : std::nullopt;
}

/// Sums over the rooms of a host, a process or the deployment.
struct RoomTotals {
    void add(const Answer::Room& room) {
        ++rooms;
        players += room.players();
        longest_tick_ms = std::max(longest_tick_ms, tick_ms_of(room));
        if (room.host() != 0)
            longest_answer_ms = std::max<std::optional<double>>(longest_answer_ms, room.answer_ms());
    }

    void write(json::object& object) const {
        object["rooms"] = rooms;
        object["players"] = players;
        object["tickMs"] = json_figure(longest_tick_ms);
        object["answerMs"] = json_figure(longest_answer_ms);
    }

    std::uint64_t rooms = 0;
    std::uint64_t players = 0;
    std::optional<double> longest_tick_ms;
    std::optional<double> longest_answer_ms;
};

struct ProcessTotals {
    const Answer::Process* info = nullptr;
    std::size_t threads = 0;
    std::size_t silent_threads = 0;
    double cores = 0;
    RoomTotals rooms;
    Deployment::Traffic traffic;
};

void write_traffic(const Deployment::Traffic& traffic, json::object& object) {
    object["connections"] = traffic.connections;
    object["sent"] = json_figure(traffic.sent_bytes);
    object["received"] = json_figure(traffic.received_bytes);
    object["roundTripMs"] = json_figure(traffic.round_trip_ms());
    object["longestRoundTripMs"] = json_figure(traffic.longest_round_trip_ms);
}

const Answer::Process& process_of(const Deployment::Thread& thread) {
    return thread.answer.front().process();
}

json::value name_of(const Answer::Process& process) {
    return json_text(process.machine() + " #" + std::to_string(process.pid()));
}

json::object room_row(const Deployment::Room& room) {
    const Answer::Room& info = *room.info;
    json::object row{{"game", json_text(info.game())},
                     {"name", json_text(info.name())},
                     {"process", name_of(process_of(*room.owner))},
                     {"players", info.players()},
                     {"spectators", info.spectators()},
                     {"capacity", info.capacity()},
                     {"locked", info.is_locked()},
                     {"unlisted", info.is_unlisted()}};
    row["tickMs"] = json_figure(tick_ms_of(info));
    row["answerMs"] = json_figure(info.host() != 0 ? std::optional<double>{info.answer_ms()} : std::nullopt);
    write_traffic(room.traffic, row);
    return row;
}

json::array process_rows(const std::map<std::uint64_t, ProcessTotals>& processes) {
    std::vector<const ProcessTotals*> sorted;
    sorted.reserve(processes.size());
    for (const auto& [id, process] : processes) sorted.push_back(&process);
    std::ranges::sort(sorted, {}, [](const ProcessTotals* process) {
        return std::tuple{process->info->role(), process->info->machine(), process->info->pid()};
    });
    json::array rows;
    for (const ProcessTotals* process : sorted) {
        json::object row{{"name", name_of(*process->info)},
                         {"role", json_text(process->info->role())},
                         {"threads", process->threads},
                         {"silentThreads", process->silent_threads},
                         {"memory", process->info->memory_bytes()}};
        row["uptimeSeconds"] = json_figure(process->info->uptime_seconds());
        row["cores"] = json_figure(process->cores);
        process->rooms.write(row);
        write_traffic(process->traffic, row);
        rows.push_back(std::move(row));
    }
    return rows;
}

void write_totals(const Deployment& deployment, json::object& overview) {
    RoomTotals all_rooms;
    Deployment::Traffic all_traffic;
    std::map<std::uint64_t, ProcessTotals> processes;
    std::map<std::uint64_t, RoomTotals> rooms_by_host;
    for (const Deployment::Room& room : deployment.rooms()) {
        all_rooms.add(*room.info);
        processes[process_of(*room.owner).id()].rooms.add(*room.info);
        if (room.info->host() != 0) rooms_by_host[room.info->host()].add(*room.info);
    }
    json::array hosts;
    for (const auto& [id, thread] : deployment.threads()) {
        if (thread.answer.empty()) continue;
        ProcessTotals& process = processes[process_of(thread).id()];
        process.info = &process_of(thread);
        // Each thread reports the whole process's figure, except that one that has stalled reports 0.
        process.cores = std::max(process.cores, process.info->cores());
        ++process.threads;
        process.silent_threads += thread.is_silent ? 1 : 0;
        if (thread.is_silent) continue;
        for (const Answer& part : thread.answer) {
            for (const Answer::Traffic& traffic : part.traffic()) {
                process.traffic.add(traffic);
                all_traffic.add(traffic);
            }
            for (const Answer::Host& host : part.hosts()) {
                json::object row{{"game", json_text(host.game())},
                                 {"process", name_of(*process.info)},
                                 {"draining", host.is_draining()}};
                rooms_by_host[host.simulation()].write(row);
                hosts.push_back(std::move(row));
            }
        }
    }
    json::object totals;
    all_rooms.write(totals);
    write_traffic(all_traffic, totals);
    overview["totals"] = std::move(totals);
    overview["processes"] = process_rows(processes);
    overview["hosts"] = std::move(hosts);
}

bool matches(const Answer::Room& room, std::string_view search) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return search.empty() ||
           !std::ranges::search(std::string_view{room.game() + "/" + room.name()}, search, {}, lower, lower)
                .empty();
}

/// An unknown figure comes before all others.
double sort_key(const Deployment::Room& room, Selection::Column column) {
    switch (column) {
        case Selection::Column::name: return 0;
        case Selection::Column::players: return room.info->players();
        case Selection::Column::round_trip: return room.traffic.round_trip_ms().value_or(-1);
        case Selection::Column::sent: return room.traffic.sent_bytes;
        case Selection::Column::received: return room.traffic.received_bytes;
        case Selection::Column::tick: return tick_ms_of(*room.info).value_or(-1) + room.info->answer_ms();
    }
    return 0;
}

json::object page_of_rooms(const std::vector<Deployment::Room>& rooms, const Selection& selection) {
    // The index breaks ties, and is the order of the names.
    std::vector<std::pair<double, std::size_t>> order;
    for (std::size_t index = 0; index < rooms.size(); ++index) {
        if (!matches(*rooms[index].info, selection.search)) continue;
        const double key = selection.sort == Selection::Column::name ? static_cast<double>(index)
                                                                     : sort_key(rooms[index], selection.sort);
        order.emplace_back(std::isnan(key) ? 0 : selection.is_descending ? -key : key, index);
    }
    const RowRange range{selection.room_page, order.size()};
    std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(range.end));
    json::array rows;
    for (std::size_t row = range.first; row < range.end; ++row)
        rows.push_back(room_row(rooms[order[row].second]));
    return {{"first", range.first}, {"total", order.size()}, {"rows", std::move(rows)}};
}

/// Empty if the thread's answer is to a survey that did not have the room in focus.
std::optional<std::uint32_t> focus_in(const Deployment::Thread& thread, const RoomAddress& address) {
    if (thread.answer.empty()) return std::nullopt;
    const auto& focuses = thread.answer.front().focuses();
    const auto found = std::ranges::find_if(focuses, [&](const v1::Survey::Focus& focus) {
        return focus.game() == address.game && focus.room() == address.room;
    });
    if (found == focuses.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - focuses.begin());
}

/// Visits the items of one sort that a thread has listed for the room.
template <class Items>
void for_each_in_focus(const Deployment::Thread& thread, const RoomAddress& address,
                       const Items& (Answer::*items)() const, const auto& visit) {
    const std::optional<std::uint32_t> focus = focus_in(thread, address);
    for (const Answer& part : thread.answer) {
        for (const auto& item : (part.*items)()) {
            if (item.focus() == focus) visit(item);
        }
    }
}

json::array metadata_of(const Deployment::Room& room, const RoomAddress& address) {
    json::array pairs;
    for_each_in_focus(*room.owner, address, &Answer::metadata, [&](const Answer::Metadatum& item) {
        pairs.push_back(json::object{{"key", json_text(item.key())}, {"value", json_text(item.value())}});
    });
    return pairs;
}

json::object player_row(const Answer::Seat& seat, const Answer::Connection& connection) {
    json::object row{{"id", seat.player()},
                     {"sub", json_text(seat.sub())},
                     {"name", json_text(seat.name())},
                     {"avatar", seat.avatar()},
                     {"connected", seat.is_connected()}};
    row["sent"] = json_figure(connection.sent_bytes());
    row["received"] = json_figure(connection.received_bytes());
    row["roundTripMs"] = connection.has_round_trip_ms() ? json_figure(connection.round_trip_ms()) : nullptr;
    return row;
}

json::object page_of_players(const Deployment& deployment, const Deployment::Room& room,
                             const Selection& selection) {
    std::map<std::uint32_t, const Answer::Seat*> seats;
    std::map<std::uint32_t, const Answer::Connection*> connections;
    for_each_in_focus(*room.owner, *selection.room, &Answer::seats,
                      [&](const Answer::Seat& seat) { seats[seat.player()] = &seat; });
    for (const auto& [id, thread] : deployment.threads()) {
        if (thread.is_silent) continue;
        for_each_in_focus(thread, *selection.room, &Answer::connections,
                          [&](const Answer::Connection& found) { connections[found.player()] = &found; });
    }

    const RowRange range{selection.player_page, seats.size()};
    json::array rows;
    auto seat = std::next(seats.begin(), static_cast<std::ptrdiff_t>(range.first));
    for (std::size_t row = range.first; row < range.end; ++row, ++seat) {
        const Answer::Connection* connection = connections[seat->first];
        rows.push_back(player_row(
            *seat->second, connection != nullptr ? *connection : Answer::Connection::default_instance()));
    }
    return {{"first", range.first}, {"total", seats.size()}, {"rows", std::move(rows)}};
}

}  // namespace

std::string describe_overview(const Deployment& deployment, const Selection& selection) {
    json::object overview{{"type", "overview"}};
    write_totals(deployment, overview);
    overview["rooms"] = page_of_rooms(deployment.rooms(), selection);
    return json::serialize(overview);
}

std::string describe_room(const Deployment& deployment, const Selection& selection) {
    json::object details{{"type", "room"}, {"game", selection.room->game}, {"name", selection.room->room}};
    if (const Deployment::Room* room = deployment.find(*selection.room)) {
        details["room"] = room_row(*room);
        details["metadata"] = metadata_of(*room, *selection.room);
        if (focus_in(*room->owner, *selection.room))
            details["players"] = page_of_players(deployment, *room, selection);
    }
    return json::serialize(details);
}

}  // namespace tickwire
