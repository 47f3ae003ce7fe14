#pragma once

#include "clients/core/ownership/owned_entities.hpp"
#include "clients/core/wire/messages.hpp"

#include <tickwire/scene.hpp>

#include <deque>

namespace tickwire {

/// Holds the server's events until the drawn timeline reaches them. Past `limits::event_backlog`, as in a
/// hidden tab, the oldest are dropped and the scene says so.
class EventInbox {
public:
    void handle_welcome(const wire::Welcome& welcome, bool is_new_epoch);
    /// Corrections do not wait, and go to `owned`.
    void handle_snapshot(const wire::Snapshot& snapshot, const Schema& schema, OwnedEntities& owned);
    void handle_loss() { has_lost_ = true; }

    /// Gives the scene those that are due, or all if no more states will come.
    void play(Scene& scene, bool is_final);

    /// What to resume from.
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
