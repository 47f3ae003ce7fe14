#include <tickwire/world.hpp>

#include "proto/model/detail.hpp"
#include "proto/model/room_texts.hpp"
#include "proto/rules/world_internals.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tickwire {
namespace {

void require_group_name(const std::string& group) {
    if (!is_valid_name(group)) misuse(std::string{"bad group name: "} + name_rule);
}

}  // namespace

World::World(Schema schema, Rates rates, Duration max_rewind)
    : schema_(std::move(schema)),
      rates_(rates),
      room_(schema_.room),
      internals_(std::make_unique<Internals>(schema_, room_, rates.frames_in(max_rewind))) {}

World::~World() = default;

Entity& World::spawn(const Kind& kind, PlayerId owner) {
    if (!index_of(kind, schema_.entities))
        misuse("the schema has no kind of entity like '" + kind.name() + "'");
    Entity& entity = add({take_id(kind), kind});
    internals_->log.set_access(entity.id(), {.owner = owner});
    return entity;
}

EntityId World::take_id(const Kind& kind) {
    while (kind.is_predicted() && internals_->cause) {
        const std::optional<EntityId> id = internals_->step_ids.next(*internals_->cause);
        if (!id) break;
        if (!entities_.contains(*id)) return *id;
    }
    return next_id_;
}

Entity& World::add(Entity&& entity) {
    if (internals_->is_read_only) misuse("can_see must not spawn");
    if (entities_.size() >= internals_->max_entities)
        misuse("a room holds at most " + std::to_string(internals_->max_entities) + " entities");
    const EntityId id = entity.id();
    const bool is_ordinary = !has_step_id(entity);
    entities_.insert(internals_->despawned.extract(id));
    const auto added = entities_.insert_or_assign(entities_.end(), id, std::move(entity));
    if (!internals_->log.track(added->second)) {
        entities_.erase(added);
        misuse("another entity would take the room's state past " + std::to_string(limits::state_bytes) +
               " bytes");
    }
    if (is_ordinary) next_id_ = std::max(next_id_, id + 1);
    return added->second;
}

void World::despawn(EntityId id) {
    if (internals_->is_read_only) misuse("can_see must not despawn");
    Entities::node_type node = entities_.extract(id);
    if (!node) return;
    internals_->log.untrack(node.mapped(), id,
                            internals_->is_predicting ? std::nullopt : std::optional{frame()});
    if (internals_->is_predicting) internals_->despawned.insert(std::move(node));
}

void World::set_always_visible(EntityId id, bool is_always_visible) {
    if (!is_always_visible && find(id) == nullptr) return;
    Access access = internals_->log.access(at(id).id());
    access.is_always_visible = is_always_visible;
    internals_->log.set_access(id, std::move(access));
}

void World::set_group(EntityId id, std::string group) {
    if (!group.empty()) require_group_name(group);
    Access access = internals_->log.access(at(id).id());
    access.group = std::move(group);
    internals_->log.set_access(id, std::move(access));
}

Entity* World::find(EntityId id) {
    const auto found = entities_.find(id);
    return found == entities_.end() ? nullptr : &found->second;
}

Entity& World::at(EntityId id) {
    Entity* entity = find(id);
    if (entity == nullptr) misuse("there is no entity " + std::to_string(id));
    return *entity;
}

bool World::is_predicting() const {
    return internals_->is_predicting;
}

bool World::is_replay() const {
    return internals_->is_replay;
}

double World::random() {
    return internals_->random.next(frame_);
}

std::vector<Entity> World::rewind(FrameTime moment) const {
    return internals_->picture_at(moment).draw(moment, schema_.entities, [this](FrameTime each) {
        return internals_->history.at(each, internals_->completed_frame, entities_, internals_->log);
    });
}

std::optional<Entity> World::rewind(FrameTime moment, EntityId id) const {
    const Path path =
        internals_->history.path_of(id, internals_->completed_frame, entities_, internals_->log);
    std::vector<Entity> drawn =
        internals_->picture_at(moment).draw(moment, schema_.entities, [&](FrameTime each) {
            std::vector<Entity> found;
            if (std::optional<Entity> entity = path.at(each)) found.push_back(*std::move(entity));
            return found;
        });
    if (drawn.empty()) return std::nullopt;
    return std::move(drawn.front());
}

void World::send_to_group(std::string group, const Record& event) {
    require_group_name(group);
    post(0, event, std::move(group));
}

void World::post(PlayerId recipient, const Record& event, std::string group) {
    if (!index_of(event.kind(), schema_.events)) {
        misuse("the schema has no kind of event like '" + event.kind().name() + "'");
    }
    if (const auto error = check(event)) misuse(error->message);
    if (const auto error = internals_->events.spend(event)) misuse(error->message);
    internals_->commands.emplace_back(command::Send{recipient, event, std::move(group)});
}

void World::set_timer(std::string name, Duration delay, Record data) {
    if (delay > std::chrono::days{366}) misuse("timer '" + name + "' must be due within a year");
    require_timer_data(name, data);
    const Frame frames = delay > Duration{} ? rates_.whole_frames_in(delay - Duration{1}) + 1 : 1;
    internals_->timers->set(frame() + frames, {std::move(name), std::move(data)});
}

void World::cancel_timer(const std::string& name) {
    internals_->timers->cancel(name);
}

void World::kick(PlayerId player, std::string reason) {
    internals_->commands.emplace_back(command::Kick{player, std::move(reason)});
}

const TextMap& World::options() const {
    return internals_->options;
}

const TextMap& World::metadata() const {
    return internals_->metadata;
}

void World::set_metadata(const TextMap& changes) {
    if (is_predicting()) return;
    TextMap merged = changes;
    merged.insert(metadata().begin(), metadata().end());
    std::erase_if(merged, [](const auto& entry) { return entry.second.empty(); });
    if (const auto error = check_metadata(merged)) misuse(error->message);
    internals_->metadata = std::move(merged);
}

void World::set_locked(bool is_locked) {
    internals_->commands.emplace_back(command::Lock{is_locked});
}

void World::close(std::string reason) {
    internals_->commands.emplace_back(command::Close{std::move(reason)});
}

void World::delete_room(std::string reason) {
    internals_->commands.emplace_back(command::Close{.reason = std::move(reason), .erases_save = true});
}

void World::start(std::function<std::function<void()>()> job) {
    internals_->commands.emplace_back(std::move(job));
}

}  // namespace tickwire
