#pragma once

#include "clients/core/wire/messages.hpp"

#include <tickwire/prediction.hpp>

#include <optional>
#include <vector>

namespace tickwire {

/// Predicts the avatar ahead of the server, and reconciles the prediction with each snapshot.
class Predictor {
public:
    Predictor(Kind input, Rates rates) : input_(std::move(input)), rates_(rates) {}

    /// Restarts from the server's avatar, and replays the inputs that the server has yet to apply. Returns
    /// whether the result differs from the prediction by more than a property's precision.
    bool reconcile(Entity avatar, const std::vector<wire::Input>& unconfirmed, const Prediction& prediction);

    /// Applies a new input.
    void step(const wire::Input& input, const Prediction& prediction);

    /// Moves the drawn avatar this fraction of the way to the newest prediction.
    void interpolate(double fraction);
    void decay_errors(double ticks, const Prediction& prediction);

    /// Null while nothing is predicted.
    [[nodiscard]] const Entity* draw();
    void reset() { predicted_.reset(); }

private:
    void apply(Entity& avatar, const wire::Input& input, const Prediction& prediction, bool is_replay) const;
    void jump_to(const Entity& avatar);

    Kind input_;
    Rates rates_;
    /// The avatar after the newest input.
    std::optional<Entity> predicted_;
    /// The avatar on its way to `predicted_`, since drawn frames fall between ticks.
    Entity interpolated_;
    /// Offsets that hide corrections and decay to zero. Indexed by `Slot::offset`.
    std::vector<Vec3> errors_;
    Entity drawn_;
};

}  // namespace tickwire
