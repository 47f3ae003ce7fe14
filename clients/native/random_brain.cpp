#include "clients/native/random_brain.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace tickwire {
namespace {

class RandomBrain {
public:
    explicit RandomBrain(std::uint64_t seed) : random_(seed) {}

    void operator()(const Scene& /*scene*/, EntityId /*avatar*/, Record& input) {
        const std::span<const Kind::Slot> slots = input.kind().slots();
        frames_left_.resize(slots.size());
        for (std::size_t i = 0; i < slots.size(); ++i) {
            if (slots[i].is_blob() || --frames_left_[i] > 0) continue;
            frames_left_[i] = std::uniform_int_distribution{10, 90}(random_);
            choose(slots[i], input.numbers().subspan(slots[i].offset, slots[i].width()));
        }
    }

private:
    void choose(const Property& property, std::span<double> numbers) {
        switch (property.type) {
            case Type::boolean: numbers[0] = between(0, 1) < 0.25 ? 1 : 0; break;
            case Type::angle: numbers[0] = between(-std::numbers::pi, std::numbers::pi); break;
            case Type::integer: numbers[0] = std::round(within_range(property)); break;
            case Type::int64: numbers[1] = std::round(between(0, 1)); break;
            case Type::enumeration:
                numbers[0] = static_cast<double>(random_() % property.values.size());
                break;
            case Type::quaternion: choose_rotation(numbers); break;
            default: std::ranges::generate(numbers, [&] { return within_range(property); });
        }
    }

    void choose_rotation(std::span<double> numbers) {
        std::ranges::generate(numbers, [this] { return std::normal_distribution{}(random_); });
        const double length =
            std::sqrt(std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.0));
        for (double& number : numbers) number /= length;
    }

    double within_range(const Property& property) {
        // A declared range may be far wider than any sensible value, or any value that can be sent.
        const double max_offset = std::isfinite(property.max - property.min) ? 1e4 : 1;
        const double middle = std::clamp(0.0, property.min, property.max);
        return between(std::max(property.min, middle - max_offset),
                       std::min(property.max, middle + max_offset));
    }

    double between(double low, double high) { return std::uniform_real_distribution{low, high}(random_); }

    std::mt19937_64 random_;
    /// For each property, the frames until its next change.
    std::vector<int> frames_left_;
};

}  // namespace

Bot::Brain random_brain(std::uint64_t seed) {
    return RandomBrain{seed};
}

}  // namespace tickwire
