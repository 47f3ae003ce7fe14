#pragma once

#include "clients/interpolation/methods/draw_context.hpp"

#include <optional>
#include <vector>

namespace tickwire {

/// Keeps entities from jumping when a state arrives, by turning each change in a track's path into a
/// `Correction`.
class Corrector {
public:
    /// `before` and `after` are the same instant, without and with the new state. `shown` is the sample that
    /// `before` draws from.
    void handle_arrival(const Sample& shown, const DrawContext& before, const DrawContext& after);

    /// Whether the corrections or the chase of the newest sample's track have run their course.
    [[nodiscard]] bool is_drained(const Sample& newest, const DrawContext& context);

private:
    /// Scratch space for one kind: the path without and with the new state, now and an instant later. Only
    /// the numbers are used.
    struct Paths {
        Record old_now;
        Record new_now;
        Record old_soon;
        Record new_soon;
    };

    [[nodiscard]] Paths& paths_for(const Sample& sample);
    [[nodiscard]] Correction cubic_correction(const Slot& slot, Vec3 revision, const Sample& sample,
                                              const DrawContext& before, const DrawContext& after) const;

    /// Indexed by `Track::kind`.
    std::vector<std::optional<Paths>> paths_;
};

}  // namespace tickwire
