#include "services/console/survey/survey_agent.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/bus/fragments.hpp"
#include "services/console/subjects.hpp"
#include "services/gateway/gateway.hpp"
#include "services/gateway/rooms/room_feed.hpp"
#include "services/hosting/host.hpp"
#include "services/hosting/hosting.hpp"
#include "services/simulation/publishing/state_writer.hpp"
#include "services/simulation/room/room.hpp"

#include <tickwire/v1/console.pb.h>

namespace tickwire {
namespace {

/// Rooms are timed for this long after each survey, so a lost survey leaves no gap.
constexpr Duration timing_span = std::chrono::seconds{10};
constexpr std::size_t max_label_bytes = 128;

float in_milliseconds(Duration duration) {
    return static_cast<float>(to_seconds(duration) * 1000);
}

/// Publishes an answer in parts that fit the bus, and that a console reads without holding its thread up.
class AnswerWriter {
public:
    AnswerWriter(Bus& bus, const v1::Survey& survey, std::uint64_t thread)
        : bus_(bus), survey_(survey), thread_(thread) {
        *part_.mutable_focuses() = survey.focuses();
    }

    /// The part to which to add one item.
    [[nodiscard]] v1::SurveyAnswer& next() {
        constexpr std::size_t max_item_bytes = 512;
        constexpr std::size_t max_items = 1000;
        if (items_++ >= std::min(max_items, bus_.max_payload_bytes() / max_item_bytes)) publish(false);
        return part_;
    }

    void finish() { publish(true); }

    /// The room's index among the survey's focuses.
    [[nodiscard]] std::optional<std::uint32_t> focus_of(const RoomAddress& address) const {
        for (int index = 0; index < survey_.focuses_size(); ++index) {
            const v1::Survey::Focus& focus = survey_.focuses(index);
            if (focus.room() == address.room && focus.game() == address.game) return index;
        }
        return std::nullopt;
    }

private:
    void publish(bool is_last) {
        part_.set_thread(thread_);
        part_.set_serial(survey_.serial());
        part_.set_part(published_++);
        part_.set_is_last(is_last);
        bus_.publish(subjects::survey_answers(survey_.console()), part_.SerializeAsString());
        part_.Clear();
        items_ = 1;
    }

    Bus& bus_;
    const v1::Survey& survey_;
    std::uint64_t thread_;
    v1::SurveyAnswer part_;
    std::size_t items_ = 0;
    std::uint32_t published_ = 0;
};

std::string label_in(const TextMap& texts, const char* key) {
    const auto found = texts.find(key);
    return found == texts.end() ? "" : found->second.substr(0, max_label_bytes);
}

/// A player's other options and claims stay where they are, since they may hold passwords.
void write_seats(const Room& room, std::uint32_t focus, AnswerWriter& writer) {
    for (const auto& [id, entry] : room.players()) {
        const Player& player = entry.player;
        v1::SurveyAnswer::Seat& seat = *writer.next().add_seats();
        seat.set_focus(focus);
        seat.set_player(id);
        seat.set_sub(label_in(player.claims, "sub"));
        seat.set_name(label_in(player.claims.contains("name") ? player.claims : player.options, "name"));
        seat.set_avatar(player.avatar);
        seat.set_is_connected(player.is_connected);
    }
}

void write_metadata(const Room& room, std::uint32_t focus, AnswerWriter& writer) {
    for (const auto& [key, value] : room.state()->world().metadata()) {
        v1::SurveyAnswer::Metadatum& added = *writer.next().add_metadata();
        added.set_focus(focus);
        added.set_key(key);
        added.set_value(value.substr(0, max_label_bytes));
    }
}

void write_rooms(Simulation& simulation, AnswerWriter& writer, TimePoint now) {
    simulation.for_each_room([&](const RoomAddress& address, const Room& room, RoomLoad& load) {
        if (!room.is_open()) return;
        const Membership& membership = room.membership();
        v1::SurveyAnswer::Room& listed = *writer.next().add_rooms();
        listed.set_game(address.game);
        listed.set_name(address.room);
        listed.set_epoch(room.epoch());
        listed.set_players(static_cast<std::uint32_t>(membership.roster().seat_count()));
        listed.set_spectators(static_cast<std::uint32_t>(membership.roster().spectator_count()));
        listed.set_capacity(membership.capacity());
        listed.set_is_locked(membership.is_locked());
        listed.set_is_unlisted(room.settings() && room.settings()->unlisted());
        if (const auto frame = room.publisher().published())
            listed.set_published(static_cast<std::uint64_t>(*frame));
        const double microseconds = load.microseconds.per_second(now);
        if (const double ticks = load.ticks.per_second(now); ticks > 0)
            listed.set_tick_ms(static_cast<float>(microseconds / ticks / 1000));
        if (const HostDriver* host = room.host()) {
            listed.set_host(simulation.id());
            listed.set_answer_ms(in_milliseconds(host->answer_time()));
        }
        const std::optional<std::uint32_t> focus = writer.focus_of(address);
        if (!focus) return;
        write_seats(room, *focus, writer);
        write_metadata(room, *focus, writer);
    });
}

void write_traffic(const RoomFeed& feed, AnswerWriter& writer, TimePoint now) {
    const std::optional<std::uint32_t> focus = writer.focus_of(feed.address());
    v1::SurveyAnswer::Traffic sum;
    sum.set_game(feed.address().game);
    sum.set_room(feed.address().room);
    sum.set_connections(static_cast<std::uint32_t>(feed.clients().size()));
    for (const auto& [id, client] : feed.clients()) {
        v1::SurveyAnswer::Connection own;
        own.set_sent_bytes(static_cast<float>(client->sent_bytes.per_second(now)));
        own.set_received_bytes(static_cast<float>(client->received_bytes.per_second(now)));
        sum.set_sent_bytes(sum.sent_bytes() + own.sent_bytes());
        sum.set_received_bytes(sum.received_bytes() + own.received_bytes());
        if (client->window.has_acknowledgements()) {
            own.set_round_trip_ms(in_milliseconds(client->window.round_trip()));
            sum.set_round_trips(sum.round_trips() + 1);
            sum.set_round_trip_sum_ms(sum.round_trip_sum_ms() + own.round_trip_ms());
            sum.set_longest_round_trip_ms(std::max(sum.longest_round_trip_ms(), own.round_trip_ms()));
        }
        if (!focus || client->player == 0) continue;
        own.set_focus(*focus);
        own.set_player(client->player);
        *writer.next().add_connections() = own;
    }
    *writer.next().add_traffic() = std::move(sum);
}

/// Empty until the room has published.
std::optional<v1::Inspection> inspect(const Room& room) {
    const std::optional<Frame> frame = room.publisher().published();
    if (!frame) return std::nullopt;
    v1::Inspection inspection;
    inspection.set_epoch(room.epoch());
    to_proto(room.publisher().info(), *inspection.mutable_welcome());
    inspection.mutable_state()->set_frame(static_cast<std::uint64_t>(*frame));
    write_whole(room.state()->schema(), room.state()->log(), *inspection.mutable_state());
    return inspection;
}

}  // namespace

SurveyAgent::SurveyAgent(Bus& bus, Options options)
    : bus_(bus),
      options_(std::move(options)),
      surveys_(bus.subscribe(subjects::survey, std::bind_front(&SurveyAgent::handle_survey, this))),
      inspection_requests_(
          bus.subscribe(subjects::inspect, std::bind_front(&SurveyAgent::handle_inspection_request, this))) {}

void SurveyAgent::handle_survey(std::string_view payload, TimePoint now) {
    const auto survey = parse<v1::Survey>(payload);
    if (!survey) return;
    AnswerWriter writer{bus_, *survey, options_.id};

    const Usage usage = options_.usage ? options_.usage() : Usage{};
    cpu_microseconds_.add((usage.cpu_time - std::exchange(cpu_time_, usage.cpu_time)).count());
    v1::SurveyAnswer::Process& process = *writer.next().mutable_process();
    process.set_id(options_.process.id);
    process.set_role(options_.process.role);
    process.set_machine(options_.process.machine);
    process.set_pid(options_.process.pid);
    process.set_uptime_seconds(to_seconds(now - options_.process.start));
    process.set_cores(cpu_microseconds_.per_second(now) / 1e6);
    process.set_memory_bytes(usage.memory_bytes);

    if (options_.hosting != nullptr) {
        for (Host& host : options_.hosting->hosts()) {
            v1::SurveyAnswer::Host& listed = *writer.next().add_hosts();
            listed.set_game(host.game_name());
            listed.set_simulation(host.simulation().id());
            listed.set_is_draining(host.simulation().is_draining());
        }
    }
    for (Simulation* simulation : simulations()) {
        if (options_.clock) simulation->time_rooms(options_.clock, now + timing_span);
        write_rooms(*simulation, writer, now);
    }
    if (options_.gateway != nullptr)
        options_.gateway->for_each_feed([&](const RoomFeed& feed) { write_traffic(feed, writer, now); });
    writer.finish();
}

void SurveyAgent::handle_inspection_request(std::string_view payload, TimePoint /*now*/) {
    const auto request = parse<v1::InspectionRequest>(payload);
    if (!request) return;
    for (const Simulation* simulation : simulations()) {
        const Room* room = simulation->find_room({request->game(), request->room()});
        const auto inspection = room != nullptr ? inspect(*room) : std::nullopt;
        if (!inspection) continue;
        std::vector<std::string> fragments;
        add_fragments(inspection->SerializeAsString(), room->epoch() + request->serial(),
                      bus_.max_payload_bytes(), fragments);
        for (std::string& fragment : fragments)
            bus_.publish(subjects::inspections(request->watch()), std::move(fragment));
    }
}

std::vector<Simulation*> SurveyAgent::simulations() const {
    std::vector<Simulation*> all;
    if (options_.simulation != nullptr) all.push_back(options_.simulation);
    if (options_.hosting == nullptr) return all;
    for (Host& host : options_.hosting->hosts()) all.push_back(&host.simulation());
    return all;
}

}  // namespace tickwire
