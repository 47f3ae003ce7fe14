#include "clients/core/snapshots/camera.hpp"

namespace tickwire {
namespace {

/// A small part of the margin that the hysteresis leaves.
constexpr double urgent_move_in_radii = 0.03;

}  // namespace

bool Camera::has_unsent() const {
    if (view_.radius == 0 || !camera_ || camera_ == sent_) return false;
    // At rest there are no acks for a small move to go along with.
    return !sent_ || is_at_rest_ || length(*camera_ - *sent_) > view_.radius * urgent_move_in_radii;
}

void Camera::write(wire::Update& update) {
    if (view_.radius == 0 || !camera_ || camera_ == sent_) return;
    update.camera = {camera_->x, camera_->y};
    sent_ = camera_;
}

Vec2 Camera::follow(const SnapshotDecoder& decoder, EntityId avatar, bool is_at_rest) {
    is_at_rest_ = is_at_rest;
    if (view_.radius == 0) return center_;
    center_ = camera_.value_or(center_);
    for (std::size_t kind = 0; avatar != 0 && kind < decoder.layout().room_table(); ++kind) {
        const auto axes = ground_axes(decoder.layout().shapes()[kind].kind, view_);
        for (const Chunk& chunk : decoder.chunks()) {
            const auto row = axes ? chunk.tables[kind].row_of(avatar) : std::nullopt;
            if (!row) continue;
            center_ = place_of(chunk.tables[kind].values(*row), *axes);
            // The gateway forgets the camera in the same way.
            camera_ = sent_ = std::nullopt;
        }
    }
    return center_;
}

}  // namespace tickwire
