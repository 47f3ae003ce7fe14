#pragma once

#include <tickwire/scene.hpp>
#include <tickwire/smoothing.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace tickwire {

/// Turns states that arrive a few times a second into a scene for every drawn frame. It does no I/O and reads
/// no clock, and the same calls give bit-identical results natively and in WebAssembly.
///
/// Calls must not overlap. Only `sample` touches the scene, so one thread may read the scene while another
/// calls `push`.
class Interpolator {
public:
    /// Calls `misuse` if the schema or the settings fail their `check`, or if the rates are not valid.
    Interpolator(Schema schema, Rates rates, const Smoothing& smoothing = {},
                 const std::vector<KindSmoothing>& kinds = {});
    Interpolator(Interpolator&& other) noexcept;
    Interpolator& operator=(Interpolator&& other) noexcept;
    ~Interpolator();

    /// Takes a state that arrived at `now`, with its entities in any order. A state that is no newer than the
    /// last is ignored. A state that cannot be drawn returns an error, and changes nothing. `round_trip` is
    /// only passed on to `stats`. States are dropped once the drawn time has passed them, even if `sample` is
    /// never called.
    [[nodiscard]] std::optional<Error> push(State state, TimePoint now,
                                            std::optional<Duration> round_trip = {});

    /// What to draw at `now`. The scene is empty until the first state, and its time never moves backwards
    /// within an epoch. The reference is valid as long as the interpolator is, even across a move. The caller
    /// may overwrite the values of the room and the entities, and the next call restores them. An entity's
    /// strings, bytes and lists may not be restored until the next state is shown.
    Scene& sample(TimePoint now);

    /// Replaces all settings, and keeps the states. Settings that fail their `check` change nothing.
    [[nodiscard]] std::optional<Error> set_smoothing(const Smoothing& smoothing,
                                                     const std::vector<KindSmoothing>& kinds = {});

    [[nodiscard]] SmoothingStats stats() const;

    /// Begins a new epoch, whose frame numbers may be lower. The scene stands still until the next state
    /// arrives, and then lists its spawns and despawns relative to what was last drawn.
    void reset();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace tickwire
