#pragma once

#include <tickwire/state.hpp>

#include <cstddef>
#include <deque>
#include <vector>

namespace tickwire {

/// Received states in order of frame. Entities are matched up once, on arrival, so drawing needs no search.
class StateBuffer {
public:
    struct Entry {
        State state;
        /// For each entity, itself in the following entry. Null where its path ends: it despawns or
        /// teleports, or nothing follows yet.
        std::vector<const Entity*> successors;
    };

    /// A moment's place among the states. The pointers last until the buffer changes.
    struct Segment {
        const Entry* earlier = nullptr;
        /// Null at the newest state.
        const Entry* later = nullptr;
        /// The share of the way to the later state.
        double progress = 0;
    };

    [[nodiscard]] bool empty() const { return entries_.empty(); }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] bool is_news(Frame frame) const { return empty() || frame > entries_.back().state.frame; }

    /// The state must be news, with its entities in ascending order of id.
    void append(State state);

    /// Drops the states that are not needed to draw `time` or anything later.
    void discard_before(FrameTime time);
    void clear() { entries_.clear(); }

    /// The nearest moment that the states cover. The buffer must not be empty.
    [[nodiscard]] FrameTime clamp(FrameTime time) const;

    /// For a moment that the states cover.
    [[nodiscard]] Segment around(FrameTime time) const;

private:
    std::deque<Entry> entries_;
};

}  // namespace tickwire
