#pragma once

#include "clients/web/wasm/tape.hpp"

#include <tickwire/scene.hpp>

#include <vector>

namespace tickwire::web {

/// Keeps src/scene.ts up to date with a run of scenes of one schema. Numbers cross every time. The list of
/// entities, strings and lists cross only when they change, so that TypeScript allocates only then.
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
        Held blobs;

        [[nodiscard]] bool shows(const Entity& entity) const { return id == entity.id() && entity.is(kind); }
    };

    void write_roster(const std::vector<Entity>& entities, const Schema& schema, OutputTape& tape);
    static void write_values(const Record& record, Held& held, OutputTape& tape);

    Held room_;
    std::vector<Mirror> entities_;
};

}  // namespace tickwire::web
