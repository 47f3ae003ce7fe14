#include "services/simulation/publishing/steering_writer.hpp"

#include "proto/codec/quantize.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

void SteeringWriter::write(const Players& players, WorldState& state) {
    World& world = state.world();
    const std::vector<EntityId> previous = std::exchange(avatars_, {});
    for (const auto& [id, entry] : players) {
        const Record* held = entry.inbox.held();
        const Entity* avatar = held != nullptr ? world.find(entry.player.avatar) : nullptr;
        if (avatar == nullptr || !avatar->kind().is_predicted()) continue;
        const auto place = std::ranges::lower_bound(avatars_, avatar->id());
        if (place != avatars_.end() && *place == avatar->id()) continue;
        avatars_.insert(place, avatar->id());

        std::vector<std::int64_t> steering(1 + held->numbers().size(), id);
        quantize(*held, std::span{steering}.subspan(1));
        state.set_steering(avatar->id(), std::move(steering));
    }
    for (const EntityId id : previous) {
        if (world.find(id) != nullptr && !std::ranges::binary_search(avatars_, id))
            state.set_steering(id, {});
    }
}

}  // namespace tickwire
