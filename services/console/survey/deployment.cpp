#include "services/console/survey/deployment.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/console/subjects.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

using RoomKey = std::pair<std::string_view, std::string_view>;

RoomKey key_of(const Deployment::Room& room) {
    return {room.info->game(), room.info->name()};
}

/// Null if there is none.
auto* find_sorted(auto& rooms, const RoomKey& key) {
    const auto found = std::ranges::lower_bound(rooms, key, {}, key_of);
    return found != rooms.end() && key_of(*found) == key ? &*found : nullptr;
}

bool is_whole(const std::vector<v1::SurveyAnswer>& parts) {
    return !parts.empty() && parts.back().is_last() && parts.back().part() + std::size_t{1} == parts.size();
}

}  // namespace

void Deployment::Traffic::add(const v1::SurveyAnswer::Traffic& more) {
    connections += more.connections();
    sent_bytes += more.sent_bytes();
    received_bytes += more.received_bytes();
    round_trips += more.round_trips();
    round_trip_sum_ms += more.round_trip_sum_ms();
    longest_round_trip_ms = std::max<double>(longest_round_trip_ms, more.longest_round_trip_ms());
}

std::optional<double> Deployment::Traffic::round_trip_ms() const {
    if (round_trips == 0) return std::nullopt;
    return round_trip_sum_ms / static_cast<double>(round_trips);
}

Deployment::Deployment(Bus& bus, std::uint64_t id, TimePoint now)
    : bus_(bus),
      id_(id),
      // Above the serials of the last time that this console was open.
      serial_(static_cast<std::uint64_t>(now.time_since_epoch().count())),
      answers_(
          bus.subscribe(subjects::survey_answers(id), std::bind_front(&Deployment::handle_answer, this))) {}

bool Deployment::advance(const std::set<RoomAddress>& focuses, TimePoint now) {
    const bool is_survey_due = now >= next_survey_ || !std::ranges::includes(focuses_, focuses);
    focuses_ = focuses;
    // Merging visits every room, so it is done once for a survey, and not for each thread that answers.
    const bool has_changed = (is_survey_due || have_all_answered()) && update_threads(now);
    if (has_changed) merge_rooms();
    if (is_survey_due) survey(now);
    return has_changed;
}

const Deployment::Room* Deployment::find(const RoomAddress& address) const {
    return find_sorted(rooms_, {address.game, address.room});
}

void Deployment::handle_answer(std::string_view payload, TimePoint now) {
    auto part = parse<v1::SurveyAnswer>(payload);
    if (!part || part->serial() > serial_) return;
    Thread& thread = threads_.try_emplace(part->thread(), Thread{.last_heard = now}).first->second;
    if (!thread.answer.empty() && part->serial() <= thread.answer.front().serial()) return;

    std::vector<v1::SurveyAnswer>& parts = thread.incoming;
    if (!parts.empty() && part->serial() < parts.front().serial()) return;
    if (!parts.empty() && part->serial() > parts.front().serial()) parts.clear();
    const auto place = std::ranges::lower_bound(parts, part->part(), {}, &v1::SurveyAnswer::part);
    if (place == parts.end() || place->part() != part->part()) parts.insert(place, *std::move(part));
}

void Deployment::survey(TimePoint now) {
    v1::Survey survey;
    survey.set_console(id_);
    survey.set_serial(++serial_);
    for (const RoomAddress& address : focuses_) {
        v1::Survey::Focus& focus = *survey.add_focuses();
        focus.set_game(address.game);
        focus.set_room(address.room);
    }
    bus_.publish(subjects::survey, survey.SerializeAsString());
    // The first survey only starts the meters, so the second follows sooner.
    next_survey_ = now + (std::exchange(has_surveyed_, true) ? survey_interval : survey_interval / 2);
}

bool Deployment::have_all_answered() const {
    return std::ranges::all_of(threads_, [this](const auto& entry) {
        const Thread& thread = entry.second;
        return thread.is_silent || is_whole(thread.incoming) ||
               (!thread.answer.empty() && thread.answer.front().serial() == serial_);
    });
}

bool Deployment::update_threads(TimePoint now) {
    bool has_changed = false;
    for (auto& [id, thread] : threads_) {
        if (is_whole(thread.incoming)) {
            thread.answer = std::exchange(thread.incoming, {});
            thread.last_heard = now;
            has_changed = has_answers_ = true;
        }
        const bool is_silent = now - thread.last_heard > silent_after;
        has_changed = std::exchange(thread.is_silent, is_silent) != is_silent || has_changed;
    }
    const auto is_gone = [now](const auto& entry) { return now - entry.second.last_heard > forget_after; };
    return std::erase_if(threads_, is_gone) > 0 || has_changed;
}

void Deployment::merge_rooms() {
    rooms_.clear();
    for (const auto& [id, thread] : threads_) {
        for (const v1::SurveyAnswer& part : thread.answer) {
            for (const v1::SurveyAnswer::Room& room : part.rooms()) rooms_.push_back({&room, &thread});
        }
    }
    // A room that has just moved has two owners here, of which the later counts.
    std::ranges::sort(rooms_, [](const Room& a, const Room& b) {
        const auto order = key_of(a) <=> key_of(b);
        return std::is_neq(order) ? std::is_lt(order) : a.info->epoch() > b.info->epoch();
    });
    rooms_.erase(std::ranges::unique(rooms_, {}, key_of).begin(), rooms_.end());

    for (const auto& [id, thread] : threads_) {
        if (thread.is_silent) continue;
        for (const v1::SurveyAnswer& part : thread.answer) {
            for (const v1::SurveyAnswer::Traffic& traffic : part.traffic()) {
                if (Room* room = find_sorted(rooms_, {traffic.game(), traffic.room()}))
                    room->traffic.add(traffic);
            }
        }
    }
}

}  // namespace tickwire
