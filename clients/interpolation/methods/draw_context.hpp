#pragma once

#include "clients/interpolation/methods/sample.hpp"

#include <tickwire/smoothing.hpp>

namespace tickwire {

/// What to draw of a track, and how. Spans of time are in frames.
struct Moment {
    const Smoothing* smoothing = nullptr;
    Rates rates;
    FrameTime time;
    /// Samples after this frame are treated as not having arrived.
    Frame newest = 0;
    /// How far past that frame the picture would be if it could guess for ever.
    double overrun = 0;
    double since_arrival = 0;

    /// The sample that follows, if it has arrived.
    [[nodiscard]] const Sample* after(const Sample& sample) const {
        return sample.frame < newest ? sample.later : nullptr;
    }

    /// The sample of the same track at or before `time`. Null if the track begins later.
    [[nodiscard]] const Sample* seek(const Sample& start) const {
        const Sample* sample = &start;
        while (sample != nullptr && sample->frame > time.frame) sample = sample->earlier;
        while (sample != nullptr && after(*sample) != nullptr && sample->later->frame <= time.frame) {
            sample = sample->later;
        }
        return sample;
    }

    /// The share of the way to the sample that follows.
    [[nodiscard]] double progress(const Sample& sample) const {
        return (time - FrameTime{sample.frame}) / static_cast<double>(sample.later->frame - sample.frame);
    }
};

}  // namespace tickwire
