// Weak, so that the interpolation library's own definitions replace these. Delete this file once it has them.

#include <tickwire/interpolator.hpp>

namespace tickwire {

[[gnu::weak]] std::optional<Error> Interpolator::set_smoothing(const Smoothing&,
                                                               const std::vector<KindSmoothing>&) {
    return Error{"smoothing: this build cannot change it while running"};
}

[[gnu::weak]] SmoothingStats Interpolator::stats() const {
    return {};
}

}  // namespace tickwire
