#include "services/hosting/restore_writer.hpp"

#include "proto/model/detail.hpp"
#include "services/hosting/timer_data.hpp"
#include "services/hosting/turn_writer.hpp"

namespace tickwire {
namespace {

void write_entity(const Entity& entity, const WorldState& state, v1::Report::Entity& message) {
    const Access& access = state.log().access(entity.id());
    message.set_id(entity.id());
    message.set_kind(static_cast<std::uint32_t>(index_of(entity.kind(), state.schema().entities).value()));
    write_exact(entity, *message.mutable_values());
    message.set_owner(access.owner);
    message.set_teleports(entity.teleports());
    message.set_always_visible(access.is_always_visible);
    message.set_group(access.group);
}

void write_player(const Player& player, v1::Restore::Player& message) {
    message.set_id(player.id);
    message.mutable_options()->insert(player.options.begin(), player.options.end());
    message.mutable_claims()->insert(player.claims.begin(), player.claims.end());
    for (const std::string& group : player.groups) message.add_groups(group);
    message.set_avatar(player.avatar);
    message.set_connected(player.is_connected);
}

}  // namespace

void write_restore(const WorldState& state, std::span<Player* const> players, const TimerQueue& timers,
                   v1::Restore& restore) {
    const World& world = state.world();
    restore.set_frame(static_cast<std::uint64_t>(world.frame()));
    write_exact(world.room(), *restore.mutable_properties());
    restore.mutable_metadata()->insert(world.metadata().begin(), world.metadata().end());
    for (const auto& [id, entity] : world.entities()) write_entity(entity, state, *restore.add_entities());
    for (const Player* player : players) write_player(*player, *restore.add_players());
    for (const auto& [due, timer] : timers.entries()) {
        v1::Report::Timer& message = *restore.add_timers();
        message.set_name(timer.name);
        message.set_frame(static_cast<std::uint64_t>(due));
        message.set_id(timer.data.get(timer_data::id));
    }
}

}  // namespace tickwire
