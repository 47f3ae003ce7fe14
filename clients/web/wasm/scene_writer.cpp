#include "clients/web/wasm/scene_writer.hpp"

#include "clients/web/wasm/news_writer.hpp"

#include <algorithm>
#include <utility>

namespace tickwire::web {

void SceneWriter::write(const Scene& scene, const SceneWrites& writes, KindTable& kinds, OutputTape& tape) {
    tape.write(static_cast<double>(scene.time.frame) + scene.time.fraction);
    tape.write(scene.resynced);
    tape.write(scene.rolled_back);
    tape.write(scene.restarted);

    const bool has_new_list = !scene.spawned.empty() || !scene.despawned.empty() || !scene.left_view.empty();
    tape.write(has_new_list);
    if (has_new_list) {
        write_departures(scene.despawned, tape);
        write_departures(scene.left_view, tape);
        write_spawns(scene, kinds, tape);
    }
    const bool has_new_kinds = !std::exchange(has_written_, true) || writes.has_new_schema;
    tape.write(has_new_kinds);
    if (has_new_kinds) write_kinds(scene, kinds, tape);

    tape.append(scene.room.numbers());
    tape.write(writes.room_blobs);
    if (writes.room_blobs) write_blobs(scene.room, room_, tape);
    const bool has_new_ids = has_new_list || has_new_kinds || !has_same_ids(scene, writes);
    tape.write(has_new_ids);
    if (has_new_ids) write_ids(scene, writes, tape);
    write_entities(scene, writes, tape);

    tape.write(scene.events_lost);
    tape.write(!scene.events.empty());
    if (!scene.events.empty()) write_events(scene.events, kinds, tape);
}

/// TypeScript lays out the room and each entity anew, and so holds none of their blobs.
void SceneWriter::write_kinds(const Scene& scene, KindTable& kinds, OutputTape& tape) {
    room_.clear();
    blobs_.clear();
    kinds.write(scene.room.kind(), tape);
    tape.write(scene.entities.size() - scene.spawned.size());
    auto spawned = scene.spawned.begin();
    for (const Entity& entity : scene.entities) {
        if (spawned != scene.spawned.end() && *spawned == entity.id()) {
            ++spawned;
            continue;
        }
        tape.write(entity.id());
        kinds.write(entity.kind(), tape);
    }
}

void SceneWriter::write_departures(const std::vector<Entity>& entities, OutputTape& tape) {
    tape.write(entities.size());
    for (const Entity& entity : entities) {
        tape.write(entity.id());
        tape.append(entity.numbers());
        write_blobs(entity, blobs_[entity.id()], tape);
        blobs_.erase(entity.id());
    }
}

void SceneWriter::write_spawns(const Scene& scene, KindTable& kinds, OutputTape& tape) {
    tape.write(scene.spawned.size());
    for (const EntityId id : scene.spawned) {
        tape.write(id);
        kinds.write(scene.find(id)->kind(), tape);
    }
}

void SceneWriter::write_ids(const Scene& scene, const SceneWrites& writes, OutputTape& tape) {
    written_.clear();
    number_count_ = 0;
    tape.write(writes.entities.size());
    for (const std::size_t index : writes.entities) {
        const Entity& entity = scene.entities[index];
        written_.push_back({entity.id(), entity.teleports()});
        number_count_ += entity.numbers().size();
        tape.write(entity.id());
        tape.write(entity.teleports());
    }
}

[[gnu::noinline]] void SceneWriter::write_steps(const Entity& entity, std::size_t place, OutputTape& tape) {
    Held none;
    Held& held = entity.blobs().empty() ? none : blobs_[entity.id()];
    std::uint32_t& teleports = written_[place].teleports;
    if (entity.teleports() == teleports && std::ranges::equal(entity.blobs(), held)) return;
    tape.write(true);
    tape.write(place);
    tape.write(teleports = entity.teleports());
    write_blobs(entity, held, tape);
}

void SceneWriter::write_blobs(const Record& record, Held& held, OutputTape& tape) {
    const std::span<const Blob> blobs = record.blobs();
    const bool is_new = held.size() != blobs.size();
    if (is_new) held.resize(blobs.size());
    for (const Kind::Slot& slot : record.kind().slots()) {
        if (!slot.is_blob()) continue;
        const std::size_t i = slot.offset;
        const bool changed = is_new || held[i] != blobs[i];
        tape.write(changed);
        if (changed) tape.write(slot, held[i] = blobs[i]);
    }
}

}  // namespace tickwire::web
