#include "clients/web/wasm/scene_writer.hpp"

#include <algorithm>
#include <utility>

namespace tickwire::web {

void SceneWriter::write(const Scene& scene, OutputTape& tape) {
    tape.write(static_cast<double>(scene.time.frame) + scene.time.fraction);

    const bool room_is_new = scene.room.kind() != room_.kind;
    tape.write(room_is_new);
    if (room_is_new) room_ = introduce(0, scene.room.kind(), tape);
    write_values(scene.room, room_, tape);

    const bool roster_is_new = !std::ranges::equal(entities_, scene.entities, &Mirror::shows);
    tape.write(roster_is_new);
    if (roster_is_new) write_roster(scene.entities, tape);

    auto mirror = entities_.begin();
    for (const Entity& entity : scene.entities) {
        tape.write(entity.teleports());
        write_values(entity, *mirror++, tape);
    }
}

/// Each entity is either its place in the previous roster, or an introduction.
void SceneWriter::write_roster(const std::vector<Entity>& entities, OutputTape& tape) {
    std::vector<Mirror> previous = std::exchange(entities_, {});
    entities_.reserve(entities.size());
    tape.write(entities.size());

    auto match = previous.begin();
    for (const Entity& entity : entities) {
        while (match != previous.end() && match->id < entity.id()) ++match;
        const bool stays = match != previous.end() && match->shows(entity);
        tape.write(stays);
        if (stays) {
            tape.write(match - previous.begin());
            entities_.push_back(std::move(*match++));
        } else {
            tape.write(entity.id());
            entities_.push_back(introduce(entity.id(), entity.kind(), tape));
        }
    }
}

/// A kind is its index among those seen so far, followed by its definition the first time.
SceneWriter::Mirror SceneWriter::introduce(EntityId id, const Kind& kind, OutputTape& tape) {
    const std::size_t index = index_of(kind, kinds_).value_or(kinds_.size());
    tape.write(index);
    if (index == kinds_.size()) {
        kinds_.push_back(kind);
        tape.write(kind);
    }
    return {id, kind, std::vector<std::optional<Blob>>(kind.blob_count())};
}

void SceneWriter::write_values(const Record& record, Mirror& mirror, OutputTape& tape) {
    tape.append(record.numbers());

    auto held = mirror.blobs.begin();
    for (const Blob& blob : record.blobs()) {
        const bool changed = *held != blob;
        tape.write(changed);
        if (changed) tape.write(held->emplace(blob));
        ++held;
    }
}

}  // namespace tickwire::web
