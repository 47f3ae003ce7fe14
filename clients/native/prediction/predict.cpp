#include <tickwire/predict.hpp>

#include "clients/rules/game_rules.hpp"

namespace tickwire {

Prediction predict(GameRules::Create create) {
    const auto rethrow = [](const std::exception_ptr& failure) { std::rethrow_exception(failure); };
    return {.world = std::make_shared<GameSource>(std::move(create), rethrow)};
}

}  // namespace tickwire
