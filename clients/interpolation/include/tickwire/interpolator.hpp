#pragma once

#include <tickwire/scene.hpp>
#include <tickwire/smoothing.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace tickwire {

/// Turns states that arrive a few times a second into a scene for every drawn frame. It does no I/O and reads
/// no clock, and the same calls give the same bits natively and in WebAssembly.
///
/// Calls must not overlap. Only `sample` touches the scene, so one thread may read it while another pushes.
class Interpolator {
public:
    /// A schema or settings that fail their `check`, or rates that are not valid, are a `misuse`.
    Interpolator(Schema schema, Rates rates, const Smoothing& smoothing = {},
                 const std::vector<KindSmoothing>& kinds = {});
    Interpolator(Interpolator&& other) noexcept;
    Interpolator& operator=(Interpolator&& other) noexcept;
    ~Interpolator();

    /// Takes a state that arrived at `now`, with its entities in any order. One that is no newer than the
    /// last is ignored. One that cannot be drawn is refused, and changes nothing. The round trip is only
    /// reported in `stats`. States that the timeline has passed are dropped, whether sampled or not.
    [[nodiscard]] std::optional<Error> push(State state, TimePoint now,
                                            std::optional<Duration> round_trip = {});

    /// What to draw at `now`: an empty scene until the first state. Its time never moves backwards within an
    /// epoch. The reference lasts as long as the interpolator, and follows it when it is moved. The caller
    /// may overwrite the values of the room and the entities: the next call draws them afresh, except that an
    /// entity's strings, bytes and lists may stay as written until the next state is shown.
    Scene& sample(TimePoint now);

    /// Replaces all settings, and keeps the states. Settings that fail their `check` change nothing.
    [[nodiscard]] std::optional<Error> set_smoothing(const Smoothing& smoothing,
                                                     const std::vector<KindSmoothing>& kinds = {});

    [[nodiscard]] SmoothingStats stats() const;

    /// Begins a new epoch, whose frames may be lower. The scene stands still until the next state, and then
    /// lists its spawns and despawns against what was last drawn.
    void reset();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace tickwire
