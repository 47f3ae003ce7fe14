#pragma once

#include "clients/web/wasm/tape.hpp"

#include <tickwire/scene.hpp>

#include <optional>
#include <vector>

namespace tickwire::web {

/// Keeps src/scene.ts up to date with a run of scenes. Numbers cross every time. Kinds, the list of entities,
/// strings and lists cross only when they change, so that TypeScript allocates only then.
class SceneWriter {
public:
    void write(const Scene& scene, OutputTape& tape);

private:
    /// What TypeScript holds of one entity or of the room.
    struct Mirror {
        EntityId id = 0;
        Kind kind;
        std::vector<std::optional<Blob>> blobs;

        [[nodiscard]] bool shows(const Entity& entity) const { return id == entity.id() && entity.is(kind); }
    };

    void write_roster(const std::vector<Entity>& entities, OutputTape& tape);
    Mirror introduce(EntityId id, const Kind& kind, OutputTape& tape);
    static void write_values(const Record& record, Mirror& mirror, OutputTape& tape);

    std::vector<Kind> kinds_;
    Mirror room_;
    std::vector<Mirror> entities_;
};

}  // namespace tickwire::web
