#pragma once

#include "clients/interpolation/methods/draw_context.hpp"

namespace tickwire {

/// Keeps entities from jumping when a state arrives, by turning each change in a track's path into a
/// `Correction`.
class Corrector {
public:
    /// `before` and `after` are the same instant, without and with the new state. `shown` is the sample that
    /// `before` draws from.
    void handle_arrival(const Sample& shown, const DrawContext& before, const DrawContext& after);

private:
    [[nodiscard]] Correction cubic_correction(const Slot& slot, Vec3 revision, const Sample& sample,
                                              const DrawContext& before, const DrawContext& after) const;

    /// Scratch space: the path without and with the new state, now and an instant later.
    Record old_;
    Record new_;
    Record old_soon_;
    Record new_soon_;
};

}  // namespace tickwire
