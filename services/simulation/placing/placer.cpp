#include "services/simulation/placing/placer.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/bus/subjects.hpp"

#include <utility>

namespace tickwire {
namespace {

/// Rooms report each change, so later surveys only make up for lost reports and dead simulations.
constexpr Duration survey_interval = std::chrono::seconds{2};
constexpr Duration first_survey_timeout = std::chrono::milliseconds{200};
/// Further requests are dropped, and their gateways repeat them.
constexpr std::size_t max_waiting_requests = 1024;

}  // namespace

Placer::Placer(Bus& bus, const GameDefinition& game, TimePoint now)
    : bus_(bus), game_(game), book_(game), start_(now), last_request_(now) {
    advance(now);
}

void Placer::handle_requests(v1::SeatRequests requests, TimePoint now) {
    last_request_ = now;
    if (waiting_.size() < max_waiting_requests) waiting_.push_back(std::move(requests));
    answer_if_informed(now);
}

void Placer::advance(TimePoint now) {
    answer_if_informed(now);
    if (now < next_survey_) return;
    next_survey_ = now + survey_interval;
    book_.start_survey(now);
    bus_.publish(subjects::vacancy_survey(game_.name), {});
}

void Placer::handle_vacancies(std::string_view payload, TimePoint now) {
    const auto vacancies = parse<v1::Vacancies>(payload);
    if (!vacancies) return;
    for (const v1::Vacancies::Room& room : vacancies->rooms())
        book_.handle_report(vacancies->simulation(), room);
    if (vacancies->ends_survey() && now - start_ < first_survey_timeout)
        surveyed_.insert(vacancies->simulation());
    answer_if_informed(now);
}

void Placer::answer_if_informed(TimePoint now) {
    if (waiting_.empty()) return;
    if (surveyed_.size() < waiting_.back().simulations() && now - start_ < first_survey_timeout) return;
    for (const v1::SeatRequests& requests : std::exchange(waiting_, {})) answer(requests, now);
}

void Placer::answer(const v1::SeatRequests& requests, TimePoint now) {
    v1::SeatGrants grants;
    for (const v1::SeatRequests::Item& request : requests.items()) {
        if (request.is_withdrawn()) {
            book_.withdraw({requests.gateway(), request.connection()});
        } else if (auto grant = book_.grant(requests.gateway(), request, now)) {
            *grants.add_items() = *std::move(grant);
        }
    }
    if (!grants.items().empty())
        bus_.publish(subjects::seat_grants(requests.gateway()), grants.SerializeAsString());
}

}  // namespace tickwire
