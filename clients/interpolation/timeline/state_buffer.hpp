#pragma once

#include "clients/interpolation/methods/sample.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

namespace tickwire {

/// Received states in order of frame. Entities are matched up once, on arrival, so drawing needs no search.
class StateBuffer {
public:
    [[nodiscard]] bool empty() const { return entries_.empty(); }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] bool is_news(Frame frame) const { return empty() || frame > newest(); }

    /// The buffer must not be empty for these.
    [[nodiscard]] Frame oldest() const { return entries_.front().state.frame; }
    [[nodiscard]] Frame newest() const { return entries_.back().state.frame; }
    /// Of the last state at or before `time`, or else of the oldest.
    [[nodiscard]] std::size_t index_at(FrameTime time) const;

    /// The room's, and then the entities' in ascending order of id. They last until their state is dropped.
    [[nodiscard]] std::span<Sample> samples(std::size_t index) { return entries_[index].samples; }
    [[nodiscard]] std::span<const Sample> samples(std::size_t index) const { return entries_[index].samples; }

    /// States with the same number here have the same tracks in the same order. It is never zero.
    [[nodiscard]] std::uint64_t roster(std::size_t index) const { return entries_[index].roster; }

    /// The state must be news, with entities of these kinds in ascending order of id.
    void append(State state, std::span<const Kind> kinds);

    /// At least one state must remain.
    void drop_oldest(std::size_t count);
    void clear() { entries_.clear(); }

private:
    struct Entry {
        State state;
        std::vector<Sample> samples;
        std::vector<Habit> habits;
        std::uint64_t roster = 0;
    };

    std::deque<Entry> entries_;
    std::uint64_t last_roster_ = 0;
};

}  // namespace tickwire
