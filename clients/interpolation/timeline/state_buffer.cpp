#include "clients/interpolation/timeline/state_buffer.hpp"

#include "proto/model/detail.hpp"
#include "proto/model/values/blend.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

void join(Sample& earlier, Sample& later) {
    earlier.later = &later;
    later.earlier = &earlier;
    later.track = earlier.track;
}

void link(std::span<Sample> earlier, std::span<Sample> later) {
    join(earlier.front(), later.front());
    auto candidate = later.begin() + 1;
    for (Sample& sample : earlier.subspan(1)) {
        while (candidate != later.end() && candidate->entity().id() < sample.entity().id()) ++candidate;
        if (candidate != later.end() && continues(sample.entity(), candidate->entity()))
            join(sample, *candidate);
    }
}

void start_track(Sample& sample, std::size_t kind) {
    sample.track = std::make_shared<Track>();
    sample.track->kind = kind;
    sample.track->corrections = std::vector<Correction>(sample.motion.size());
}

}  // namespace

std::size_t StateBuffer::index_at(FrameTime time) const {
    const auto frame_of = [](const auto& entry) { return entry->state.frame; };
    const auto later =
        std::ranges::upper_bound(entries_.begin() + 1, entries_.end(), time.frame, {}, frame_of);
    return static_cast<std::size_t>(later - entries_.begin()) - 1;
}

void StateBuffer::append(BufferedState state, std::span<const Kind> kinds) {
    std::size_t numbers = state.room->numbers().size();
    for (const Entity& entity : state.entities) numbers += entity.numbers().size();
    Entry& entry = *entries_.emplace_back(std::make_unique<Entry>());
    entry.samples = std::vector<Sample>(state.entities.size() + 1);
    entry.motion = std::vector<MotionEstimate>(numbers);
    entry.state = std::move(state);

    std::span unused{entry.motion};
    for (std::size_t i = 0; i < entry.samples.size(); ++i) {
        Sample& sample = entry.samples[i];
        sample.record = i == 0 ? entry.state.room.get() : &entry.state.entities[i - 1];
        sample.frame = entry.state.frame;
        sample.motion = unused.first(sample.record->numbers().size());
        unused = unused.subspan(sample.motion.size());
    }

    if (size() > 1) {
        link(entries_[size() - 2]->samples, entry.samples);
    } else {
        start_track(entry.samples.front(), kinds.size());
    }
    bool has_same_tracks = size() > 1 && entries_[size() - 2]->samples.size() == entry.samples.size();
    for (Sample& sample : entry.samples) {
        if (sample.track) continue;
        start_track(sample, *index_of(sample.record->kind(), kinds));
        has_same_tracks = false;
    }
    entry.tracks_version = has_same_tracks ? last_tracks_version_ : ++last_tracks_version_;
}

void StateBuffer::wake(std::vector<DormantEntity> entities, std::span<const Kind> kinds, Rates rates) {
    Entry& entry = *entries_.back();
    entry.woken = std::move(entities);
    std::vector<Sample> samples(entry.samples.size() + entry.woken.size());
    auto old = entry.samples.begin();
    auto woken = entry.woken.begin();
    for (Sample& sample : samples) {
        if (woken == entry.woken.end() || old == entry.samples.begin() ||
            (old != entry.samples.end() && old->entity().id() < woken->entity->id())) {
            sample = std::move(*old++);
            if (sample.earlier != nullptr) sample.earlier->later = &sample;
            continue;
        }
        DormantEntity& dormant = *woken++;
        const Frame frames_still = entry.state.frame - dormant.frame;
        for (MotionEstimate& estimate : dormant.motion)
            estimate = estimate.after_standing(static_cast<double>(frames_still), rates);
        dormant.motion.resize(dormant.entity->numbers().size());
        sample = {.record = dormant.entity.get(),
                  .frame = entry.state.frame,
                  .motion = dormant.motion,
                  .was_still = frames_still > 0};
        start_track(sample, *index_of(sample.record->kind(), kinds));
    }
    entry.samples = std::move(samples);
    entry.tracks_version = ++last_tracks_version_;
}

void StateBuffer::drop_oldest(std::size_t count) {
    if (count == 0) return;
    entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(count));
    for (Sample& sample : entries_.front()->samples) sample.earlier = nullptr;
}

}  // namespace tickwire
