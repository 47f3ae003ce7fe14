#include "clients/core/snapshots/interest_filter.hpp"

#include <algorithm>

namespace tickwire {
namespace {

/// A small part of the margin that the hysteresis leaves.
constexpr double urgent_move_in_radii = 0.03;
/// Longer than any kind is drawn behind the newest state.
constexpr Duration death_memory = std::chrono::seconds{10};

}  // namespace

State InterestFilter::see(const SnapshotDecoder& decoder, EntityId avatar) {
    State state{.frame = decoder.frame(), .room = Record{room_}};
    const std::span<const Shape> shapes = decoder.shapes();
    if (view_.radius > 0) move_to(avatar, decoder);
    for (const SnapshotDecoder::Held& held : decoder.chunks()) {
        for (std::size_t kind = 0; kind + 1 < shapes.size(); ++kind) {
            const Table& table = held.chunk.tables[kind];
            const auto axes = held.id == 0 ? std::nullopt : ground_axes(shapes[kind].kind, view_);
            for (std::size_t row = 0; row < table.size(); ++row) {
                const double distance = axes ? length(table.place(row, *axes) - place_) : 0;
                if (distance <= view_.radius ||
                    (distance <= view_.radius * view_hysteresis && was_seen(table.ids()[row]))) {
                    state.entities.push_back(table.entity(shapes[kind], row));
                }
            }
        }
        if (const Table& room = held.chunk.tables.back(); room.size() == 1)
            state.room = room.entity(shapes.back(), 0);
        for (const EntityId id : held.destroyed) {
            if (was_seen(id)) deaths_.push_back({id, state.frame});
        }
    }
    if (view_.radius == 0) return state;

    // The interpolator would sort them anyway, and a sort of plain ids would add to the WebAssembly.
    std::ranges::sort(state.entities, {}, &Entity::id);
    seen_.clear();
    for (const Entity& entity : state.entities) seen_.push_back(entity.id());
    const Frame oldest = state.frame - rates_.whole_frames_in(death_memory);
    std::erase_if(deaths_, [&](Death death) { return death.frame < oldest || death.frame > state.frame; });
    return state;
}

void InterestFilter::sort_departures(Scene& scene) {
    scene.left_view.clear();
    if (view_.radius == 0) return;
    std::erase_if(scene.despawned, [&](Entity& entity) {
        const bool is_dead = std::erase_if(deaths_, [&](Death death) { return death.id == entity.id(); }) > 0;
        if (is_dead || !ground_axes(entity.kind(), view_)) return false;
        scene.left_view.push_back(std::move(entity));
        return true;
    });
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

void InterestFilter::move_to(EntityId avatar, const SnapshotDecoder& decoder) {
    place_ = camera_.value_or(place_);
    for (std::size_t kind = 0; avatar != 0 && kind + 1 < decoder.shapes().size(); ++kind) {
        const auto axes = ground_axes(decoder.shapes()[kind].kind, view_);
        for (const SnapshotDecoder::Held& held : decoder.chunks()) {
            const Table& table = held.chunk.tables[kind];
            const auto row = table.row_of(avatar);
            if (!axes || !row) continue;
            place_ = table.place(*row, *axes);
            // The gateway forgets the camera in the same way.
            camera_ = sent_camera_ = std::nullopt;
        }
    }
}

bool InterestFilter::was_seen(EntityId id) const {
    return std::ranges::binary_search(seen_, id);
}

}  // namespace tickwire
