#include "clients/interpolation/methods/motion_estimate.hpp"

#include "clients/interpolation/methods/sample.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire {
namespace {

constexpr double memory_seconds = 3;

/// A velocity that wanders at random is lost after speed² / swerve² intervals. Doubt grows this much slower,
/// because a guess that is too short is seen at once, and one that is too long only when it is corrected.
constexpr double boldness = 6;
constexpr double most_doubt_per_second = 5;

/// Far below the square of any real speed.
constexpr double negligible = 1e-40;

void learn(Habit& habit, const Habit& before, Vec3 velocity, double frames, Rates rates) {
    // Left to fade for ever, the means of a resting entity would become denormal, and slow to compute with.
    if (velocity == Vec3{} && before.speed_squared < negligible) return;

    const double weight = std::min(frames / rates.tick_rate / memory_seconds, 1.0);
    const auto mean = [weight](double old, double value) { return old + (value - old) * weight; };
    habit.speed_squared = mean(before.speed_squared, dot(velocity, velocity));
    habit.swerve_squared = mean(before.swerve_squared, dot(habit.swerve, habit.swerve));
    habit.swerve_persistence = mean(before.swerve_persistence, dot(habit.swerve, before.swerve));

    // The mean velocity between two samples is half an interval old. It is brought up to date as far as
    // swerves have tended to go on, unless the mover has stopped.
    const double persistence =
        std::clamp(habit.swerve_persistence / (habit.swerve_squared + negligible), 0.0, 1.0);
    habit.velocity = velocity == Vec3{} ? Vec3{} : velocity + habit.swerve * (persistence / 2);
    habit.doubt = std::min(habit.swerve_squared / (habit.speed_squared + negligible) / (boldness * frames),
                           most_doubt_per_second / rates.tick_rate);
}

}  // namespace

void learn(Sample& sample, Rates rates) {
    if (sample.earlier == nullptr) return;
    const Sample& earlier = *sample.earlier;
    for (const Slot& slot : sample.slots()) {
        if (!slot.is_smoothed()) continue;
        Habit& habit = sample.habits[slot.offset];
        const Vec3 velocity = sample.velocity(slot);
        // A track's first velocity counts as a swerve from rest, so steadiness has to be earned.
        habit.swerve = velocity - earlier.velocity(slot);
        learn(habit, earlier.habits[slot.offset], velocity, static_cast<double>(sample.frame - earlier.frame),
              rates);
    }
}

void Steadiness::add(const Sample& sample) {
    for (const Slot& slot : sample.slots()) {
        if (!is_vector(slot)) continue;
        speed_squared_ += sample.habits[slot.offset].speed_squared;
        swerve_squared_ += sample.habits[slot.offset].swerve_squared;
    }
}

double Steadiness::intervals() const {
    return std::sqrt(speed_squared_ / (swerve_squared_ + negligible));
}

}  // namespace tickwire
