#include "clients/core/snapshots/interest_filter.hpp"

#include <algorithm>

namespace tickwire {
namespace {

/// A camera move of this many view radii is sent promptly. It is a small part of the margin that
/// `view_hysteresis` leaves.
constexpr double urgent_move_in_radii = 0.03;
/// Longer than any kind is drawn behind the newest state.
constexpr Duration despawn_memory = std::chrono::seconds{10};

}  // namespace

State InterestFilter::visible_state(const SnapshotDecoder& decoder, EntityId avatar) {
    State state{.frame = decoder.frame(), .room = Record{room_}};
    const std::span<const Shape> shapes = decoder.shapes();
    if (view_.radius > 0) update_center(avatar, decoder);
    for (const SnapshotDecoder::DecodedChunk& entry : decoder.chunks()) {
        for (std::size_t kind = 0; kind + 1 < shapes.size(); ++kind) {
            const Table& table = entry.chunk.tables[kind];
            const auto axes = entry.id == 0 ? std::nullopt : ground_axes(shapes[kind].kind, view_);
            for (std::size_t row = 0; row < table.size(); ++row) {
                const double distance = axes ? length(table.place(row, *axes) - center_) : 0;
                if (distance <= view_.radius ||
                    (distance <= view_.radius * view_hysteresis && was_visible(table.ids()[row]))) {
                    state.entities.push_back(table.entity(shapes[kind], row));
                }
            }
        }
        if (const Table& room = entry.chunk.tables.back(); room.size() == 1)
            state.room = room.entity(shapes.back(), 0);
        for (const EntityId id : entry.destroyed) {
            if (was_visible(id)) despawns_.push_back({id, state.frame});
        }
    }
    if (view_.radius == 0) return state;

    // The interpolator would sort the entities anyway, and a separate sort of ids would make the WebAssembly
    // larger.
    std::ranges::sort(state.entities, {}, &Entity::id);
    visible_.clear();
    for (const Entity& entity : state.entities) visible_.push_back(entity.id());
    const Frame oldest = state.frame - rates_.whole_frames_in(despawn_memory);
    std::erase_if(despawns_,
                  [&](Despawn despawn) { return despawn.frame < oldest || despawn.frame > state.frame; });
    return state;
}

bool InterestFilter::take_despawn(const Entity& entity) {
    return view_.radius == 0 || !ground_axes(entity.kind(), view_) ||
           std::erase_if(despawns_, [&](Despawn despawn) { return despawn.id == entity.id(); }) > 0;
}

bool InterestFilter::has_unsent() const {
    return view_.radius > 0 && camera_ &&
           (!sent_camera_ || length(*camera_ - *sent_camera_) > view_.radius * urgent_move_in_radii);
}

void InterestFilter::write(wire::Update& update) {
    if (view_.radius == 0 || !camera_ || camera_ == sent_camera_) return;
    update.camera = {camera_->x, camera_->y};
    sent_camera_ = camera_;
}

void InterestFilter::update_center(EntityId avatar, const SnapshotDecoder& decoder) {
    center_ = camera_.value_or(center_);
    for (std::size_t kind = 0; avatar != 0 && kind + 1 < decoder.shapes().size(); ++kind) {
        const auto axes = ground_axes(decoder.shapes()[kind].kind, view_);
        for (const SnapshotDecoder::DecodedChunk& entry : decoder.chunks()) {
            const Table& table = entry.chunk.tables[kind];
            const auto row = table.row_of(avatar);
            if (!axes || !row) continue;
            center_ = table.place(*row, *axes);
            // The gateway forgets the camera in the same way.
            camera_ = sent_camera_ = std::nullopt;
        }
    }
}

bool InterestFilter::was_visible(EntityId id) const {
    return std::ranges::binary_search(visible_, id);
}

}  // namespace tickwire
