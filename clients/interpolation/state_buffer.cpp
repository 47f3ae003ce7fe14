#include "clients/interpolation/state_buffer.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

namespace tickwire {
namespace {

bool continues(const Entity& before, const Entity& after) {
    return after.id() == before.id() && after.teleports() == before.teleports() && after.is(before.kind());
}

void link(StateBuffer::Entry& earlier, std::span<const Entity> later) {
    auto candidate = later.begin();
    std::ranges::transform(earlier.state.entities, earlier.successors.begin(), [&](const Entity& entity) {
        while (candidate != later.end() && candidate->id() < entity.id()) ++candidate;
        return candidate != later.end() && continues(entity, *candidate) ? &*candidate : nullptr;
    });
}

}  // namespace

void StateBuffer::append(State state) {
    std::vector<const Entity*> successors(state.entities.size());
    entries_.push_back({std::move(state), std::move(successors)});
    if (size() > 1) link(entries_[size() - 2], entries_.back().state.entities);
}

void StateBuffer::discard_before(FrameTime time) {
    while (size() > 1 && entries_[1].state.frame <= time.frame) entries_.pop_front();
}

FrameTime StateBuffer::clamp(FrameTime time) const {
    return std::clamp(time, FrameTime{entries_.front().state.frame}, FrameTime{entries_.back().state.frame});
}

StateBuffer::Segment StateBuffer::around(FrameTime time) const {
    const auto frame_of = [](const Entry& entry) { return entry.state.frame; };
    const auto later = std::ranges::upper_bound(entries_, time.frame, {}, frame_of);
    const Entry& earlier = *std::prev(later);
    if (later == entries_.end()) return {.earlier = &earlier};

    const FrameTime start{earlier.state.frame};
    const FrameTime end{later->state.frame};
    return {.earlier = &earlier, .later = &*later, .progress = (time - start) / (end - start)};
}

}  // namespace tickwire
