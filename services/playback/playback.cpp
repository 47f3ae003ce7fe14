#include "services/playback/playback.hpp"

#include "services/playback/reader.hpp"

#include <cmath>
#include <map>
#include <utility>

namespace tickwire::playback {
namespace {

Kind track_kind() {
    return {"track", {position, heading, label}};
}

class Playback final : public Game {
public:
    Playback(World& world, std::shared_ptr<const Recording> recording)
        : world_(world), recording_(std::move(recording)) {
        bind_tracks();
    }

    void tick() override {
        const Playhead now = playhead();
        if (std::exchange(loop_, now.loop) != now.loop) {
            for (const Binding& binding : bindings_) binding.entity->teleport();
        }
        for (const Binding& binding : bindings_) binding.move_to(now.time_ms);
    }

    /// Nothing needs saving: the playhead follows from the frame number.
    [[nodiscard]] std::optional<Record> save() const override { return Record{}; }

    void restore(const Record& /*saved*/, std::span<Player* const> /*players*/) override { bind_tracks(); }

private:
    struct Binding {
        void move_to(double time_ms) const {
            const Pose pose = track->at(time_ms);
            entity->set(position, pose.position);
            entity->set(heading, pose.heading);
        }

        Entity* entity;
        const Track* track;
    };

    struct Playhead {
        double loop = 0;
        double time_ms = 0;
    };

    [[nodiscard]] Playhead playhead() const {
        const double duration_ms = recording_->duration_ms();
        if (duration_ms == 0) return {};
        const double elapsed_ms = static_cast<double>(world_.frame()) * 1000 / world_.rates().tick_rate;
        const double loop = std::floor(elapsed_ms / duration_ms);
        return {loop, elapsed_ms - loop * duration_ms};
    }

    /// Gives each track the entity with its label, or a new entity. Restored entities may come from a server
    /// with another recording: an entity without a track is despawned, and one at another position teleports.
    void bind_tracks() {
        std::map<std::string, EntityId> spare;
        for (const auto& [id, entity] : world_.entities()) spare.emplace(entity.get(label), id);

        const Kind kind = track_kind();
        const Playhead now = playhead();
        loop_ = now.loop;
        bindings_.clear();
        for (const Track& track : recording_->tracks()) {
            const auto known = spare.extract(track.label());
            Entity& entity = known ? world_.at(known.mapped()) : world_.spawn(kind);
            if (known && entity.get(position) != track.at(now.time_ms).position) entity.teleport();
            entity.set(label, track.label());
            bindings_.emplace_back(Binding{&entity, &track}).move_to(now.time_ms);
        }
        for (const auto& [text, id] : spare) world_.despawn(id);
    }

    World& world_;
    /// Shared by all rooms.
    std::shared_ptr<const Recording> recording_;
    std::vector<Binding> bindings_;
    double loop_ = 0;
};

}  // namespace

GameDefinition definition(const std::filesystem::path& file) {
    auto recording = std::make_shared<const Recording>(read_recording(file));
    return {
        .name = "playback",
        .schema = {.entities = {track_kind()}},
        .create = [recording](World& world) { return std::make_unique<Playback>(world, recording); },
        .max_rewind = {},
    };
}

}  // namespace tickwire::playback
