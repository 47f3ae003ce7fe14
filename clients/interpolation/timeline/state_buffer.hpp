#pragma once

#include "clients/interpolation/methods/draw_context.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace tickwire {

/// A state without its dormant entities.
struct BufferedState {
    Frame frame = 0;
    /// States share a room that has not changed.
    std::shared_ptr<const Record> room;
    std::vector<Entity> entities;
    /// See `StateChanges::is_at_rest`.
    bool is_at_rest = false;
};

/// What is kept of an entity while it is in no buffered state.
struct DormantEntity {
    std::shared_ptr<const Entity> entity;
    /// The last state that had the entity awake, or else the entity's first state.
    Frame frame = 0;
    /// As of `frame`. Empty if the entity has never been awake.
    std::vector<MotionEstimate> motion;
};

/// Received states in order of frame. Each entity is linked to its previous sample on arrival, so drawing
/// needs no search.
class StateBuffer {
public:
    [[nodiscard]] bool empty() const { return entries_.empty(); }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] bool is_newer(Frame frame) const { return empty() || frame > newest(); }
    [[nodiscard]] bool is_at_rest() const { return !empty() && entries_.back()->state.is_at_rest; }

    /// The next four need a buffer that is not empty.
    [[nodiscard]] Frame oldest() const { return entries_.front()->state.frame; }
    [[nodiscard]] Frame newest() const { return entries_.back()->state.frame; }
    /// The index of the last state at or before `time`, or else 0.
    [[nodiscard]] std::size_t index_at(FrameTime time) const;
    /// The index of the state that `context` draws from.
    [[nodiscard]] std::size_t index_shown(const DrawContext& context) const {
        return index_at(std::min(context.time, FrameTime{context.newest}));
    }

    /// The entities that have woken in a state are among its samples only.
    [[nodiscard]] const BufferedState& state(std::size_t index) const { return entries_[index]->state; }

    /// The room's sample, then the entities' samples in ascending order of id. Valid until their state is
    /// dropped.
    [[nodiscard]] std::span<Sample> samples(std::size_t index) { return entries_[index]->samples; }
    [[nodiscard]] std::span<const Sample> samples(std::size_t index) const {
        return entries_[index]->samples;
    }

    /// States with the same version have the same tracks in the same order. Never zero.
    [[nodiscard]] std::uint64_t tracks_version(std::size_t index) const {
        return entries_[index]->tracks_version;
    }

    /// The state must be newer than the newest, and its entities must be of `kinds` and in ascending order of
    /// id.
    void append(BufferedState state, std::span<const Kind> kinds);

    /// Adds samples to the newest state, so that the entities move from there into the next state. At most
    /// once for each state. The entities must be in ascending order of id, and not be in the state.
    void wake(std::vector<DormantEntity> entities, std::span<const Kind> kinds, Rates rates);

    /// At least one state must remain.
    void drop_oldest(std::size_t count);
    void clear() { entries_.clear(); }

private:
    struct Entry {
        BufferedState state;
        std::vector<Sample> samples;
        std::vector<MotionEstimate> motion;
        std::vector<DormantEntity> woken;
        std::uint64_t tracks_version = 0;
    };

    std::vector<std::unique_ptr<Entry>> entries_;
    std::uint64_t last_tracks_version_ = 0;
};

}  // namespace tickwire
