#pragma once

#include <tickwire/math.hpp>

#include <map>
#include <span>
#include <string>
#include <vector>

namespace tickwire::playback {

struct Sample {
    double time_ms = 0;
    Vec2 position;

    friend bool operator==(const Sample&, const Sample&) = default;
};

struct Pose {
    Vec2 position;
    Angle heading;
};

/// The path of one entity.
class Track {
public:
    /// There is at least one sample, and their times strictly ascend.
    Track(std::string label, std::vector<Sample> samples);

    [[nodiscard]] const std::string& label() const { return label_; }

    /// Moves in straight lines between samples, and stands still before the first and after the last.
    [[nodiscard]] Pose at(double time_ms) const;

    friend bool operator==(const Track&, const Track&) = default;

private:
    std::string label_;
    std::vector<Sample> samples_;
    /// The direction from each sample to the next.
    std::vector<Angle> headings_;
};

/// Tracks on a common timeline, which starts at 0 with the earliest sample.
class Recording {
public:
    using SamplesByLabel = std::map<std::string, std::vector<Sample>>;

    explicit Recording(SamplesByLabel samples);

    /// In natural order of their labels: "car 9" comes before "car 10".
    [[nodiscard]] std::span<const Track> tracks() const { return tracks_; }
    [[nodiscard]] double duration_ms() const { return duration_ms_; }

    friend bool operator==(const Recording&, const Recording&) = default;

private:
    std::vector<Track> tracks_;
    double duration_ms_ = 0;
};

}  // namespace tickwire::playback
