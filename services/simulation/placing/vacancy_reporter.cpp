#include "services/simulation/placing/vacancy_reporter.hpp"

#include "services/bus/subjects.hpp"
#include "services/simulation/placing/room_numbers.hpp"
#include "services/simulation/room/room.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tickwire {

VacancyReporter::VacancyReporter(Bus& bus, std::uint64_t simulation, std::string game)
    : bus_(bus),
      game_(std::move(game)),
      surveys_(bus.subscribe(subjects::vacancy_survey(game_),
                             [this](std::string_view, TimePoint) { answer_survey(); })) {
    unsent_.set_simulation(simulation);
}

void VacancyReporter::look_at(const std::string& name, const Room* room) {
    if (room == nullptr) {
        if (rooms_.erase(name) == 0) return;
        v1::Vacancies::Room gone;
        gone.set_name(name);
        gone.set_is_gone(true);
        return add(std::move(gone));
    }
    const std::optional<v1::RoomSettings>& settings = room->settings();
    if (!settings || (!settings->open_to_quick_join() && number_of_room(game_, name) == 0)) return;

    const Membership& membership = room->membership();
    const Roster& roster = membership.roster();
    const Summary summary{.free_seats = takes_players_ && !settings->unlisted() ? membership.free_count() : 0,
                          .members = roster.members().size(),
                          .seat_changes = roster.change_count(),
                          .refusals = membership.quick_refusals(),
                          .is_starting = !room->is_open() && !room->lifecycle().has_ended()};
    const TextMap none;
    const TextMap& metadata = summary.free_seats > 0 && room->is_open() ? *room->metadata() : none;
    const auto [found, is_new] = rooms_.try_emplace(name);
    Entry& entry = found->second;
    if (!is_new && summary == entry.summary && metadata == entry.metadata) return;

    std::vector<MemberKey> members;
    for (const auto& [key, member] : roster.members()) {
        if (member.quick_filter) members.push_back(key);
    }
    std::vector<MemberKey> newcomers;
    std::ranges::set_difference(members, entry.members, std::back_inserter(newcomers));
    entry = {summary, metadata, std::move(members)};
    add(report_of(name, entry, newcomers));
}

v1::Vacancies::Room VacancyReporter::report_of(const std::string& name, const Entry& entry,
                                               const std::vector<MemberKey>& members) {
    v1::Vacancies::Room report;
    report.set_name(name);
    report.set_free_seats(
        static_cast<std::uint32_t>(std::min<std::size_t>(entry.summary.free_seats, UINT32_MAX)));
    report.set_refusals(entry.summary.refusals);
    report.set_is_starting(entry.summary.is_starting);
    report.mutable_metadata()->insert(entry.metadata.begin(), entry.metadata.end());
    for (const MemberKey& key : members) {
        v1::Vacancies::Member& listed = *report.add_members();
        listed.set_gateway(key.gateway);
        listed.set_connection(key.connection);
    }
    return report;
}

void VacancyReporter::turn_players_away() {
    takes_players_ = false;
    for (auto& [name, entry] : rooms_) entry.summary.free_seats = 0;
    answer_survey();
}

void VacancyReporter::flush() {
    if (unsent_.rooms().empty() && !unsent_.ends_survey()) return;
    bus_.publish(subjects::vacancies(game_), unsent_.SerializeAsString());
    unsent_.clear_rooms();
    unsent_.clear_ends_survey();
    unsent_bytes_ = 0;
}

void VacancyReporter::add(v1::Vacancies::Room report) {
    const std::size_t bytes = report.ByteSizeLong();
    if (unsent_bytes_ + bytes > bus_.max_payload_bytes() / 2) flush();
    unsent_bytes_ += bytes;
    *unsent_.add_rooms() = std::move(report);
}

void VacancyReporter::answer_survey() {
    for (const auto& [name, entry] : rooms_) add(report_of(name, entry, entry.members));
    unsent_.set_ends_survey(true);
    flush();
}

}  // namespace tickwire
