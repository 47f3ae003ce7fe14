#include "services/simulation/placing/seat_book.hpp"

#include "proto/model/room_texts.hpp"
#include "services/simulation/placing/room_numbers.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace tickwire {
namespace {

constexpr std::uint64_t max_missed_surveys = 2;

bool has_passed_over(const v1::SeatRequests::Item& request, const std::string& room) {
    return std::ranges::find(request.passed_over(), room) != request.passed_over().end();
}

}  // namespace

void SeatBook::change(Room& room, const auto& edit) {
    if (!room.is_starting) {
        index_.erase(room.rank, room.metadata);
    } else if (const auto found = starting_.find(room.metadata); found != starting_.end()) {
        found->second.erase(room.rank);
        if (found->second.empty()) starting_.erase(found);
    }
    edit();
    if (room.simulation == 0 && room.expected == 0) {
        if (room.rank.number != 0 && room.rank.number <= last_number_)
            freed_numbers_.insert(room.rank.number);
        rooms_.erase(rooms_.find(room.rank.room));
    } else if (room.expected < room.free_seats) {
        room.is_starting ? void(starting_[room.metadata].insert(room.rank))
                         : index_.insert(room.rank, room.metadata);
    }
}

std::optional<v1::SeatGrants::Item> SeatBook::grant(std::uint64_t gateway,
                                                    const v1::SeatRequests::Item& request, TimePoint now) {
    const auto [found, is_new] = grants_.try_emplace({gateway, request.connection()});
    Grant& grant = found->second;
    if (!is_new && request.attempt() < grant.item.attempt()) return std::nullopt;
    if (!is_new && request.attempt() == grant.item.attempt()) return grant.item;

    stop_expecting(grant);
    grant = {.expires = now + grant_lifetime};
    grant.item.set_connection(request.connection());
    grant.item.set_attempt(request.attempt());
    if (Room* room = choose_room(request)) {
        grant.item.set_room(room->rank.room);
        grant.item.set_opens_room(room->is_starting);
        grant.is_expected = true;
        change(*room, [room] { ++room->expected; });
    }
    return grant.item;
}

void SeatBook::withdraw(MemberKey player) {
    if (const auto found = grants_.find(player); found != grants_.end()) stop_expecting(found->second);
}

void SeatBook::handle_report(std::uint64_t simulation, const v1::Vacancies::Room& report) {
    if (simulation == 0 || !is_valid_name(report.name())) return;
    if (report.is_gone()) {
        const auto found = rooms_.find(report.name());
        if (found == rooms_.end() || found->second.simulation != simulation) return;
        Room& room = found->second;
        return change(room, [&room] { room.simulation = 0; });
    }
    Room& room = rooms_[report.name()];
    change(room, [&] {
        room.rank = {report.refusals(), number_of_room(game_.name, report.name()), report.name()};
        room.simulation = simulation;
        room.last_survey = survey_;
        room.free_seats = report.free_seats();
        room.is_starting = report.is_starting();
        if (!room.is_starting) room.metadata = to_text_map(report.metadata());
    });
    for (const v1::Vacancies::Member& member : report.members()) {
        const auto found = grants_.find({member.gateway(), member.connection()});
        if (found != grants_.end() && found->second.item.room() == report.name())
            stop_expecting(found->second);
    }
}

void SeatBook::start_survey(TimePoint now) {
    for (auto next = grants_.begin(); next != grants_.end();) {
        const auto grant = next++;
        if (now < grant->second.expires) continue;
        stop_expecting(grant->second);
        grants_.erase(grant);
    }
    for (auto next = rooms_.begin(); next != rooms_.end();) {
        Room& room = (next++)->second;
        if (room.simulation != 0 && survey_ - room.last_survey >= max_missed_surveys)
            change(room, [&room] { room.simulation = 0; });
    }
    ++survey_;
}

SeatBook::Room* SeatBook::choose_room(const v1::SeatRequests::Item& request) {
    TextMap filter = to_text_map(request.filter());
    const auto suits = [&](const Room& room) {
        return room.expected < room.free_seats &&
               (room.is_starting ? filter == room.metadata : matches(filter, room.metadata)) &&
               !has_passed_over(request, room.rank.room);
    };
    if (request.passed_over_size() < max_passed_over || request.must_exist()) {
        for (const VacancyIndex::Rank& rank : index_.candidates(filter)) {
            if (Room& room = rooms_.at(rank.room); suits(room)) return &room;
        }
    } else if (const auto last = rooms_.find(last_opened_); last != rooms_.end() && suits(last->second)) {
        return &last->second;
    }
    if (const auto found = starting_.find(filter); found != starting_.end()) {
        for (const VacancyIndex::Rank& rank : found->second) {
            if (Room& room = rooms_.at(rank.room); suits(room)) return &room;
        }
    }
    return request.must_exist() ? nullptr : &open_room(request, std::move(filter));
}

SeatBook::Room& SeatBook::open_room(const v1::SeatRequests::Item& request, TextMap filter) {
    std::vector<std::uint32_t> skipped;
    for (;;) {
        const std::uint32_t number =
            freed_numbers_.empty() ? ++last_number_ : freed_numbers_.extract(freed_numbers_.begin()).value();
        last_opened_ = numbered_room(game_.name, number);
        if (rooms_.contains(last_opened_)) continue;
        if (has_passed_over(request, last_opened_)) {
            skipped.push_back(number);
            continue;
        }
        freed_numbers_.insert(skipped.begin(), skipped.end());
        return rooms_[last_opened_] = {.rank = {.number = number, .room = last_opened_},
                                       .free_seats = game_.capacity,
                                       .metadata = std::move(filter)};
    }
}

void SeatBook::stop_expecting(Grant& grant) {
    if (!std::exchange(grant.is_expected, false)) return;
    Room& room = rooms_.at(grant.item.room());
    change(room, [&room] { --room.expected; });
}

}  // namespace tickwire
