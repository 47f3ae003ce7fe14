#include "clients/web/wasm/scene_writer.hpp"

namespace tickwire::web {

bool SceneWriter::has_same_ids(const Scene& scene, const SceneWrites& writes) const {
    return std::ranges::equal(written_, writes.entities, [&](Written written, std::size_t index) {
        return written.id == scene.entities[index].id();
    });
}

/// All their numbers in one run, and then the entities whose teleports or blobs have changed.
void SceneWriter::write_entities(const Scene& scene, const SceneWrites& writes, OutputTape& tape) {
    double* cell = tape.extend(number_count_);
    for (const std::size_t index : writes.entities) {
        for (const double number : scene.entities[index].numbers()) *cell++ = number;
    }

    for (std::size_t place = writes.numbers_only; place < written_.size(); ++place) {
        const Entity& entity = scene.entities[writes.entities[place]];
        if (entity.teleports() != written_[place].teleports || !entity.blobs().empty())
            write_steps(entity, place, tape);
    }
    tape.write(false);
}

}  // namespace tickwire::web
