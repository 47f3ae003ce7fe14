#pragma once

#include <tickwire/state.hpp>

#include <functional>
#include <set>
#include <string>

namespace tickwire {

/// What `Client::dispatch` calls. Any may be left empty. The values are the newest that have arrived, with no
/// smoothing or prediction. Removals come first, then additions, changes, the room, and events.
struct Listeners {
    /// The names of the properties that have changed. A change within a struct names the struct.
    using Changed = std::set<std::string, std::less<>>;

    /// An entity is new, or has become visible.
    std::function<void(const Entity& entity)> add = {};
    std::function<void(const Entity& entity, const Changed& changed)> change = {};
    /// Gets the entity's last values. One that is not destroyed is hidden or out of view, and may come back.
    std::function<void(const Entity& entity, bool is_destroyed)> remove = {};
    /// The first time, all properties count as changed.
    std::function<void(const Record& room, const Changed& changed)> room = {};
    std::function<void(const Record& event)> event = {};
    /// Some events will never be delivered, because too many were waiting or the room began a new epoch.
    std::function<void()> events_lost = {};
};

}  // namespace tickwire
