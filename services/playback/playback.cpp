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
        cast();
    }

    void tick() override {
        const Moment now = moment();
        if (std::exchange(lap_, now.lap) != now.lap) {
            for (const Actor& actor : actors_) actor.entity->teleport();
        }
        for (const Actor& actor : actors_) actor.show(now.time_ms);
    }

    /// The frame says all that there is to remember.
    [[nodiscard]] std::optional<Record> save() const override { return Record{}; }

    void restore(const Record& /*saved*/, std::span<Player* const> /*players*/) override { cast(); }

private:
    struct Actor {
        void show(double time_ms) const {
            const Pose pose = track->at(time_ms);
            entity->set(position, pose.position);
            entity->set(heading, pose.heading);
        }

        Entity* entity;
        const Track* track;
    };

    struct Moment {
        double lap = 0;
        double time_ms = 0;
    };

    [[nodiscard]] Moment moment() const {
        const double duration_ms = recording_->duration_ms();
        if (duration_ms == 0) return {};
        const double elapsed_ms = static_cast<double>(world_.frame()) * 1000 / world_.rates().tick_rate;
        const double lap = std::floor(elapsed_ms / duration_ms);
        return {lap, elapsed_ms - lap * duration_ms};
    }

    /// Gives each track the entity with its label, or a new one. Restored entities may come from a server
    /// with another recording: those without a track go, and those that are elsewhere jump.
    void cast() {
        std::map<std::string, EntityId> spare;
        for (const auto& [id, entity] : world_.entities()) spare.emplace(entity.get(label), id);

        const Kind kind = track_kind();
        const Moment now = moment();
        lap_ = now.lap;
        actors_.clear();
        for (const Track& track : recording_->tracks()) {
            const auto known = spare.extract(track.label());
            Entity& entity = known ? world_.at(known.mapped()) : world_.spawn(kind);
            if (known && entity.get(position) != track.at(now.time_ms).position) entity.teleport();
            entity.set(label, track.label());
            actors_.emplace_back(Actor{&entity, &track}).show(now.time_ms);
        }
        for (const auto& [text, id] : spare) world_.despawn(id);
    }

    World& world_;
    /// Shared by all rooms.
    std::shared_ptr<const Recording> recording_;
    std::vector<Actor> actors_;
    double lap_ = 0;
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
