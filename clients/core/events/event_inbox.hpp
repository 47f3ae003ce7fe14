#pragma once

#include "clients/core/ownership/owned_entities.hpp"
#include "clients/core/wire/messages.hpp"

#include <tickwire/scene.hpp>

#include <deque>

namespace tickwire {

/// Holds the server's events until the scene's time reaches them. If more than `limits::event_backlog` wait,
/// as in a hidden tab, the oldest are dropped and `Scene::events_lost` is set.
class EventInbox {
public:
    void handle_welcome(const wire::Welcome& welcome, bool is_new_epoch);
    /// Corrections of owned entities go straight to `owned`, without waiting.
    void handle_snapshot(const wire::Snapshot& snapshot, const Schema& schema, OwnedEntities& owned);
    void handle_loss() { has_lost_ = true; }

    /// Moves the events that are due into the scene. `is_final` moves all of them, for when no more states
    /// will arrive.
    void deliver_to(Scene& scene, bool is_final);

    /// The number of the newest event received, to send in a Resume.
    [[nodiscard]] std::uint64_t last_event() const { return last_event_; }

private:
    struct Waiting {
        Frame frame = 0;
        Record event;
    };

    std::deque<Waiting> waiting_;
    std::uint64_t last_event_ = 0;
    bool has_lost_ = false;
};

}  // namespace tickwire
