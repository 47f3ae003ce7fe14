#include "clients/web/wasm/scene_writer.hpp"

namespace tickwire::web {

bool SceneWriter::shows(const std::vector<Entity>& entities) const {
    const auto is_shown = [](const Mirror& mirror, const Entity& entity) {
        // Copies of one kind share their name, so its address spares nearly all the comparing.
        return mirror.id == entity.id() &&
               (&mirror.kind.name() == &entity.kind().name() || mirror.shows(entity));
    };
    return std::ranges::equal(entities_, entities, is_shown);
}

/// All their numbers in one run, and then those whose teleports or blobs have changed.
void SceneWriter::write_entities(const std::vector<Entity>& entities, OutputTape& tape) {
    double* cell = tape.extend(number_count_);
    for (const Entity& entity : entities) {
        for (const double number : entity.numbers()) *cell++ = number;
    }

    std::size_t place = 0;
    for (const Entity& entity : entities) {
        if (entity.teleports() != entities_[place].teleports || !entity.blobs().empty())
            write_steps(entity, place, tape);
        ++place;
    }
    tape.write(false);
}

}  // namespace tickwire::web
