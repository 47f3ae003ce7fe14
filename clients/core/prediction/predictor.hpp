#pragma once

#include "clients/core/wire/messages.hpp"

#include <tickwire/prediction.hpp>

#include <deque>
#include <optional>
#include <vector>

namespace tickwire {

/// Runs the avatar ahead of the server, and sets it right when the server's word arrives.
class Predictor {
public:
    Predictor(Kind input, Rates rates) : input_(std::move(input)), rates_(rates) {}

    /// Starts again from the server's avatar, and replays the inputs that it does not yet reflect. Returns
    /// whether that was a correction.
    bool reconcile(Entity avatar, const std::deque<wire::Input>& unconfirmed, const Prediction& prediction);

    /// Applies a new input.
    void step(const wire::Input& input, const Prediction& prediction);

    /// Moves what is drawn by this share of its way to the newest step.
    void glide(double share);
    void ease(double ticks, const Prediction& prediction);

    /// Null while nothing is predicted.
    [[nodiscard]] const Entity* draw();
    void reset() { predicted_.reset(); }

private:
    void apply(Entity& avatar, const wire::Input& input, const Prediction& prediction, bool is_replay) const;
    void jump_to(const Entity& avatar);

    Kind input_;
    Rates rates_;
    /// After the newest input.
    std::optional<Entity> predicted_;
    /// On its way there, since the display's frames fall between ticks.
    Entity gliding_;
    /// By `Slot::offset`: what is left to hide of the corrections.
    std::vector<Vec3> errors_;
    Entity drawn_;
};

}  // namespace tickwire
