#include "clients/core/events/event_inbox.hpp"

#include <tickwire/limits.hpp>

#include <utility>

namespace tickwire {

void EventInbox::handle_welcome(const wire::Welcome& welcome, bool is_new_epoch) {
    last_event_ = welcome.last_event;
    has_lost_ |= welcome.events_lost || is_new_epoch;
    // The waiting events belong to the old epoch, which will not be drawn any further.
    if (is_new_epoch) waiting_.clear();
}

void EventInbox::handle_snapshot(const wire::Snapshot& snapshot, const Schema& schema, OwnedEntities& owned) {
    if (snapshot.last_event != 0) last_event_ = snapshot.last_event;
    for (const wire::Event& event : snapshot.events) {
        if (event.answer) continue;
        auto values = event.kind < schema.events.size() ? dequantize(schema.events[event.kind], event.values)
                                                        : std::nullopt;
        has_lost_ |= !values;
        if (values && !owned.intercept(*values))
            waiting_.push_back({std::min(event.frame, snapshot.frame), *std::move(values)});
    }
    for (; waiting_.size() > limits::event_backlog; waiting_.pop_front()) {
        has_lost_ = true;
    }
}

void EventInbox::deliver_to(Scene& scene, bool is_final) {
    scene.events.clear();
    scene.events_lost = std::exchange(has_lost_, false);
    for (; !waiting_.empty() && (is_final || waiting_.front().frame <= scene.time.frame);
         waiting_.pop_front()) {
        scene.events.push_back(std::move(waiting_.front().event));
    }
}

}  // namespace tickwire
