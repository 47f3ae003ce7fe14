#include "clients/web/wasm/scene_writer.hpp"

#include "proto/model/detail.hpp"

#include <algorithm>
#include <utility>

namespace tickwire::web {

void SceneWriter::write(const Scene& scene, const Schema& schema, OutputTape& tape) {
    tape.write(static_cast<double>(scene.time.frame) + scene.time.fraction);
    tape.write(scene.resynced);
    tape.write(scene.rolled_back);
    tape.write(scene.restarted);
    tape.append(scene.room.numbers());
    write_blobs(scene.room, room_, tape);

    const bool roster_is_new = !shows(scene.entities);
    tape.write(roster_is_new);
    if (roster_is_new) {
        write_roster(scene.entities, schema, tape);
        tape.write(scene.left_view.size());
        for (const Entity& entity : scene.left_view) tape.write(entity.id());
    }
    write_entities(scene.entities, tape);

    tape.write(scene.events_lost);
    tape.write(!scene.events.empty());
    if (scene.events.empty()) return;
    tape.write(scene.events.size());
    for (const Record& event : scene.events) {
        tape.write(*index_of(event.kind(), schema.events));
        tape.write(event);
    }
}

/// Each entity is either its place in the previous roster, or its id and kind.
void SceneWriter::write_roster(const std::vector<Entity>& entities, const Schema& schema, OutputTape& tape) {
    std::vector<Mirror> previous = std::exchange(entities_, {});
    entities_.reserve(entities.size());
    number_count_ = 0;
    tape.write(entities.size());

    auto match = previous.begin();
    for (const Entity& entity : entities) {
        number_count_ += entity.numbers().size();
        while (match != previous.end() && match->id < entity.id()) ++match;
        const bool stays = match != previous.end() && match->shows(entity);
        tape.write(stays);
        if (stays) {
            tape.write(match - previous.begin());
            entities_.push_back(std::move(*match++));
        } else {
            tape.write(entity.id());
            tape.write(*index_of(entity.kind(), schema.entities));
            entities_.push_back({entity.id(), entity.kind()});
        }
    }
}

[[gnu::noinline]] void SceneWriter::write_steps(const Entity& entity, std::size_t place, OutputTape& tape) {
    Mirror& mirror = entities_[place];
    if (entity.teleports() == mirror.teleports && std::ranges::equal(entity.blobs(), mirror.blobs)) return;
    tape.write(true);
    tape.write(place);
    tape.write(mirror.teleports = entity.teleports());
    write_blobs(entity, mirror.blobs, tape);
}

void SceneWriter::write_blobs(const Record& record, Held& held, OutputTape& tape) {
    const std::span<const Blob> blobs = record.blobs();
    const bool is_new = held.size() != blobs.size();
    if (is_new) held.resize(blobs.size());
    for (std::size_t i = 0; i < blobs.size(); ++i) {
        const bool changed = is_new || held[i] != blobs[i];
        tape.write(changed);
        if (changed) tape.write(held[i] = blobs[i]);
    }
}

}  // namespace tickwire::web
