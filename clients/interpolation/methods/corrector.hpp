#pragma once

#include "clients/interpolation/methods/draw_context.hpp"

namespace tickwire {

/// Keeps the picture from jumping when a state arrives: whatever the state changes in a track's path becomes
/// a correction.
class Reviser {
public:
    /// `shown` is the sample for `before`. The moments are the same instant, without and with the new state.
    void revise(const Sample& shown, const Moment& before, const Moment& after);

private:
    [[nodiscard]] Correction bend(const Slot& slot, Vec3 revision, const Sample& sample, const Moment& before,
                                  const Moment& after) const;

    /// The path without and with the new state, now and an instant later. Kept for their capacity.
    Record old_;
    Record new_;
    Record old_soon_;
    Record new_soon_;
};

}  // namespace tickwire
