#include "services/simulation/validation.hpp"

#include "proto/model/detail.hpp"
#include "proto/rules/history.hpp"
#include "services/simulation/matchmaking/queue_rules.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <stdexcept>

namespace tickwire {

void validate(const std::vector<GameDefinition>& games, const SimulationOptions& options) {
    const std::string rates_rule = "the tick rate must be from 1 to " + std::to_string(Rates::max_tick_rate) +
                                   ", and the frames per snapshot from 1 to the tick rate";
    if (!options.rates.is_valid()) throw std::invalid_argument(rates_rule);
    for (const GameDefinition& game : games) {
        const auto refuse = [&](const std::string& cause) {
            throw std::invalid_argument("game '" + game.name + "': " + cause);
        };
        if (!is_valid_name(game.name)) refuse(name_rule);
        if (std::ranges::count(games, game.name, &GameDefinition::name) > 1) refuse("the name is used twice");
        if (!game.create && !options.make_driver) refuse("it has no create function");
        if (game.max_rewind < Duration{} || game.max_rewind > History::max_reach)
            refuse("max_rewind must be from 0 to 10 s");
        if (game.events_per_tick < 1 || game.events_per_tick > limits::events_per_message)
            refuse("events_per_tick must be from 1 to " + std::to_string(limits::events_per_message));
        if (game.rates && !game.rates->is_valid()) refuse(rates_rule);
        if (const auto error = check(game.schema)) refuse(error->message);
        if (const auto error = check_queues(game)) refuse(error->message);
    }
}

}  // namespace tickwire
