#include "services/simulation/placing/placing.hpp"

#include "proto/mapping/mapping.hpp"

#include <utility>

namespace tickwire {

Placing::Entry::Entry(Bus& bus, std::uint64_t simulation, const GameDefinition& of)
    : game(of),
      reporter(bus, simulation, of.name),
      vacancies(bus.subscribe(subjects::vacancies(of.name), [this](std::string_view payload, TimePoint now) {
          if (placer) placer->handle_vacancies(payload, now);
      })) {}

Placing::Placing(Bus& bus, std::uint64_t simulation, std::span<const GameDefinition> games)
    : bus_(bus),
      requests_(bus.subscribe(subjects::seat_requests(simulation),
                              std::bind_front(&Placing::handle_requests, this))) {
    for (const GameDefinition& game : games) games_.try_emplace(game.name, bus, simulation, game);
}

void Placing::turn_players_away() {
    for (auto& [name, entry] : games_) entry.reporter.turn_players_away();
}

void Placing::advance(TimePoint now) {
    for (auto& [name, entry] : games_) {
        entry.reporter.flush();
        if (entry.placer && entry.placer->is_idle(now)) entry.placer.reset();
        if (entry.placer) entry.placer->advance(now);
    }
}

void Placing::handle_requests(std::string_view payload, TimePoint now) {
    auto requests = parse<v1::SeatRequests>(payload);
    const auto found = requests ? games_.find(requests->game()) : games_.end();
    if (found == games_.end()) return;
    Entry& entry = found->second;
    if (!entry.placer) entry.placer.emplace(bus_, entry.game, now);
    entry.placer->handle_requests(*std::move(requests), now);
}

}  // namespace tickwire
