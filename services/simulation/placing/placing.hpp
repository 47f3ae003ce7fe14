#pragma once

#include "services/bus/subjects.hpp"
#include "services/simulation/placing/placer.hpp"
#include "services/simulation/placing/vacancy_reporter.hpp"

#include <span>

namespace tickwire {

/// A simulation's part in quick join: it reports its rooms, and places the players if the gateways ask it to.
class Placing {
public:
    /// The bus and the games must outlive this.
    Placing(Bus& bus, std::uint64_t simulation, std::span<const GameDefinition> games);

    /// These two are as in `VacancyReporter`.
    void look_at(const RoomAddress& address, const Room* room) {
        games_.at(address.game).reporter.look_at(address.room, room);
    }
    void turn_players_away();

    /// Call it after each series of `look_at`, and at least four times a second.
    void advance(TimePoint now);

private:
    struct Entry {
        Entry(Bus& bus, std::uint64_t simulation, const GameDefinition& of);

        const GameDefinition& game;
        VacancyReporter reporter;
        std::optional<Placer> placer;
        std::unique_ptr<Bus::Subscription> vacancies;
    };

    void handle_requests(std::string_view payload, TimePoint now);

    Bus& bus_;
    std::map<std::string, Entry> games_;
    std::unique_ptr<Bus::Subscription> requests_;
};

}  // namespace tickwire
