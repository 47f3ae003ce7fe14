#include <tickwire/interpolator.hpp>

#include "clients/interpolation/smoother.hpp"

#include <utility>

namespace tickwire {

class Interpolator::Impl : public Smoother {
public:
    using Smoother::Smoother;
};

Interpolator::Interpolator(Schema schema, Rates rates, const Smoothing& smoothing,
                           const std::vector<KindSmoothing>& kinds) {
    if (const auto error = check(schema)) misuse(error->message);
    if (!rates.is_valid())
        misuse("rates: tick_rate must be from 1 to 1000, and send_every from 1 to tick_rate");
    impl_ = std::make_unique<Impl>(std::move(schema), rates, smoothing, kinds);
}

Interpolator::Interpolator(Interpolator&& other) noexcept = default;
Interpolator& Interpolator::operator=(Interpolator&& other) noexcept = default;
Interpolator::~Interpolator() = default;

std::optional<Error> Interpolator::push(State state, TimePoint now, std::optional<Duration> round_trip) {
    return impl_->push(std::move(state), now, round_trip);
}

Scene& Interpolator::sample(TimePoint now) {
    return impl_->sample(now);
}

std::optional<Error> Interpolator::set_smoothing(const Smoothing& smoothing,
                                                 const std::vector<KindSmoothing>& kinds) {
    return impl_->set_smoothing(smoothing, kinds);
}

SmoothingStats Interpolator::stats() const {
    return impl_->stats();
}

void Interpolator::reset() {
    impl_->reset();
}

}  // namespace tickwire
