#pragma once

#include "services/bus/bus.hpp"
#include "services/simulation/placing/seat_book.hpp"

#include <vector>

namespace tickwire {

/// Answers all gateways' requests for seats in one game. The gateways agree on which simulation they ask.
/// A placer keeps nothing that a survey of the rooms cannot tell its successor, so it exists only while
/// players are asking, and needs no lease.
class Placer {
public:
    /// The bus and the game must outlive this.
    Placer(Bus& bus, const GameDefinition& game, TimePoint now);

    void handle_requests(v1::SeatRequests requests, TimePoint now);
    void handle_vacancies(std::string_view payload, TimePoint now);
    /// Call it at least four times a second.
    void advance(TimePoint now);

    [[nodiscard]] bool is_idle(TimePoint now) const { return now - last_request_ > SeatBook::grant_lifetime; }

private:
    void answer_if_informed(TimePoint now);
    void answer(const v1::SeatRequests& requests, TimePoint now);

    Bus& bus_;
    const GameDefinition& game_;
    SeatBook book_;
    TimePoint start_;
    TimePoint last_request_;
    TimePoint next_survey_{};
    /// The simulations that have answered a survey, and the requests that wait for the others.
    std::set<std::uint64_t> surveyed_;
    std::vector<v1::SeatRequests> waiting_;
};

}  // namespace tickwire
