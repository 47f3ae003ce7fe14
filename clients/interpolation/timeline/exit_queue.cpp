#include "clients/interpolation/timeline/exit_queue.hpp"

#include <limits>
#include <utility>

namespace tickwire {

void ExitQueue::expire(Frame oldest, const Scene& scene) {
    auto entry = waiting_.begin();
    for (; entry != waiting_.end() && entry->frame <= oldest; ++entry) {
        if (entry->is_taken) continue;
        const EntityId id = entry->exit.id;
        if (entry->exit.dormant || scene.find(id) != nullptr) {
            due_[id] = std::move(entry->exit);
        } else {
            due_.erase(id);
        }
    }
    waiting_.erase(waiting_.begin(), entry);
}

void ExitQueue::end_epoch(const Scene& scene) {
    expire(std::numeric_limits<Frame>::max(), scene);
    std::erase_if(due_, [](const auto& entry) { return entry.second.dormant != nullptr; });
}

ExitQueue::Due ExitQueue::take_due(const TimelineSet& timelines) {
    for (Waiting& entry : waiting_) {
        const Frame shown = timelines.shown_states()[timelines.timeline_of_kind()[entry.kind]].frame;
        const bool was_taken = std::exchange(entry.is_taken, entry.frame <= shown);
        if (entry.is_taken && !was_taken) due_[entry.exit.id] = entry.exit;
    }
    return std::exchange(due_, {});
}

}  // namespace tickwire
