#pragma once

#include "clients/web/wasm/tape.hpp"

#include <tickwire/scene.hpp>

#include <vector>

namespace tickwire::web {

/// Keeps src/scene.ts up to date with a run of scenes of one schema. Numbers cross every time. The list of
/// entities, teleports, strings and lists cross only when they change, so that TypeScript allocates only
/// then.
class SceneWriter {
public:
    void write(const Scene& scene, const Schema& schema, OutputTape& tape);

private:
    /// The blobs of a record as TypeScript holds them. Empty until the record has been written.
    using Held = std::vector<Blob>;

    /// What TypeScript holds of an entity.
    struct Mirror {
        EntityId id = 0;
        Kind kind;
        std::uint32_t teleports = 0;
        Held blobs;

        [[nodiscard]] bool shows(const Entity& entity) const { return id == entity.id() && entity.is(kind); }
    };

    void write_roster(const std::vector<Entity>& entities, const Schema& schema, OutputTape& tape);
    void write_steps(const Entity& entity, std::size_t place, OutputTape& tape);
    static void write_blobs(const Record& record, Held& held, OutputTape& tape);

    // These two visit every entity in every frame, and scene_loops.cpp is compiled for speed.
    [[nodiscard]] bool shows(const std::vector<Entity>& entities) const;
    void write_entities(const std::vector<Entity>& entities, OutputTape& tape);

    Held room_;
    std::vector<Mirror> entities_;
    /// Of all those entities.
    std::size_t number_count_ = 0;
};

}  // namespace tickwire::web
