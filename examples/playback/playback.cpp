#include "examples/playback/playback.hpp"

#include "examples/playback/reader.hpp"

#include <cmath>

namespace playback {
namespace {

tickwire::Kind track_kind() {
    return {"track", {position, heading, label}};
}

class Playback final : public tickwire::Game {
public:
    Playback(tickwire::World& world, std::shared_ptr<const Recording> recording)
        : world_(world), recording_(std::move(recording)) {
        const tickwire::Kind kind = track_kind();
        for (const Track& track : recording_->tracks()) {
            tickwire::Entity& entity = world_.spawn(kind);
            entity.set(label, track.label());
            actors_.push_back({&entity, &track});
        }
        show(0);
    }

    void tick() override {
        const double duration_ms = recording_->duration_ms();
        if (duration_ms == 0) return;

        const double elapsed_ms = static_cast<double>(world_.frame()) * 1000 / world_.rates().tick_rate;
        const double lap = std::floor(elapsed_ms / duration_ms);
        if (lap != lap_) {
            lap_ = lap;
            for (const Actor& actor : actors_) actor.entity->teleport();
        }
        show(elapsed_ms - lap * duration_ms);
    }

private:
    struct Actor {
        tickwire::Entity* entity;
        const Track* track;
    };

    void show(double time_ms) {
        for (const Actor& actor : actors_) {
            const Pose pose = actor.track->at(time_ms);
            actor.entity->set(position, pose.position);
            actor.entity->set(heading, pose.heading);
        }
    }

    tickwire::World& world_;
    /// Shared by all rooms.
    std::shared_ptr<const Recording> recording_;
    std::vector<Actor> actors_;
    double lap_ = 0;
};

}  // namespace

tickwire::GameDefinition definition(const std::filesystem::path& file) {
    auto recording = std::make_shared<const Recording>(read_recording(file));
    return {
        .name = "playback",
        .schema = {.entities = {track_kind()}},
        .create =
            [recording](tickwire::World& world) { return std::make_unique<Playback>(world, recording); },
        .max_rewind = {},
    };
}

}  // namespace playback
