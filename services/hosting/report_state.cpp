#include "services/hosting/report_state.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/hosting/report.hpp"
#include "services/simulation/publishing/seat_writer.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

namespace tickwire {
namespace {

std::vector<EntityId> sorted_ids(const auto& ids) {
    std::vector<EntityId> sorted(ids.begin(), ids.end());
    std::ranges::sort(sorted);
    return sorted;
}

/// Both are in ascending order.
void erase_ids(std::vector<EntityId>& ids, const std::vector<EntityId>& unwanted) {
    if (!unwanted.empty())
        std::erase_if(ids, [&](EntityId id) { return std::ranges::binary_search(unwanted, id); });
}

class ReportWriter {
public:
    ReportWriter(WorldState& state, Players& players, std::vector<EntityId>& ended)
        : state_(state),
          world_(state.world()),
          players_(players),
          ended_(ended),
          first_new_id_(state.next_id()) {}

    void replace_all(ReportedState reported) {
        const auto id_of = [](const ReportedState::Item& item) { return item.entity.id(); };
        std::vector<EntityId> missing;
        for (const auto& [id, entity] : world_.entities()) {
            if (!std::ranges::binary_search(reported.entities, id, {}, id_of)) missing.push_back(id);
        }
        despawn(missing);
        world_.room() = std::move(reported.room);

        for (auto& [id, entry] : players_) entry.player.avatar = 0;
        std::set<PlayerId> steerers;
        for (ReportedState::Item& item : reported.entities) {
            if (const PlayerId owner = item.access.owner; item.is_avatar) {
                if (!steerers.insert(owner).second)
                    throw std::runtime_error("player " + std::to_string(owner) + " has two avatars");
                if (Players::Entry* entry = players_.find(owner)) entry->player.avatar = item.entity.id();
            }
            put(item);
        }
    }

    void apply_changes(const v1::Report& report, ReportedState reported, Rules rules) {
        const v1::Changes& changes = report.changes();
        despawn(sorted_ids(changes.despawned()), reported.endings);
        if (report.has_properties()) world_.room() = std::move(reported.room);
        for (ReportedState::Item& item : reported.entities) {
            const EntityId id = item.entity.id();
            if (item.is_avatar)
                throw std::runtime_error("with changes, a Seat names an avatar, and not is_avatar");
            if (has_ended(id))
                throw std::runtime_error("entity " + std::to_string(id) + " comes after its ending");
            require_known_or_new(item.entity);
            put(item);
        }
        write_numbers(changes);
        for (const v1::Changes::BlobChange& change : changes.blobs()) write_blob(change);
        for (const v1::Changes::Seat& seat : changes.seats()) write_seat(seat, rules);
    }

private:
    Entity& entity(EntityId id, const char* verb) {
        if (Entity* found = world_.find(id)) return *found;
        throw std::runtime_error(std::string{"a Report "} + verb + " entity " + std::to_string(id) +
                                 ", which the room does not have");
    }

    Record& changed_record(EntityId id) { return id == 0 ? world_.room() : entity(id, "changes"); }

    void put(ReportedState::Item& item) {
        state_.set_access(state_.put(std::move(item.entity)).id(), std::move(item.access));
    }

    [[nodiscard]] bool has_ended(EntityId id) const { return std::ranges::binary_search(ended_, id); }

    void require_known_or_new(const Entity& reported) {
        const EntityId id = reported.id();
        if (id < first_new_id_ && !has_step_id(reported) && world_.find(id) == nullptr) {
            throw std::runtime_error("a new entity's id must be at least " + std::to_string(first_new_id_) +
                                     ", not " + std::to_string(id));
        }
    }

    void despawn(std::vector<EntityId> ids, std::vector<ReportedState::Ending>& endings) {
        for (const auto& [item, frame] : endings) {
            require_known_or_new(item.entity);
            ended_.push_back(item.entity.id());
        }
        std::ranges::sort(ended_);
        if (const auto twin = std::ranges::adjacent_find(ended_); twin != ended_.end())
            throw std::runtime_error("entity " + std::to_string(*twin) + " has two endings");
        erase_ids(ids, ended_);
        despawn(ids);

        // The entities that the room has go first, so that a full room has a place for each of the others.
        std::ranges::partition(
            endings, [this](const auto& ending) { return world_.find(ending.item.entity.id()) != nullptr; });
        for (auto& [item, frame] : endings) {
            const EntityId id = item.entity.id();
            put(item);
            state_.begin_frame(frame);
            world_.despawn(id);
        }
    }

    /// The ids are in ascending order.
    void despawn(const std::vector<EntityId>& ids) {
        for (const EntityId id : ids) world_.despawn(entity(id, "despawns").id());
        for (auto& [id, entry] : players_) erase_ids(entry.sight, ids);
    }

    void write_numbers(const v1::Changes& changes) {
        std::span rest{changes.numbers().data(), static_cast<std::size_t>(changes.numbers_size())};
        for (const EntityId id : changes.ids()) {
            const std::span<double> numbers = ChangeLog::numbers_to_write(changed_record(id));
            if (numbers.size() > rest.size())
                throw std::runtime_error("changes.numbers ends before those of the id " + std::to_string(id));
            std::ranges::copy(rest.first(numbers.size()), numbers.begin());
            rest = rest.subspan(numbers.size());
        }
        if (!rest.empty())
            throw std::runtime_error("changes.numbers has " + std::to_string(rest.size()) +
                                     " more than its ids take");
    }

    void write_blob(const v1::Changes::BlobChange& change) {
        const std::span<Blob> blobs = ChangeLog::blobs_to_write(changed_record(change.id()));
        if (change.index() >= blobs.size()) {
            throw std::runtime_error("the id " + std::to_string(change.id()) + " has no blob at index " +
                                     std::to_string(change.index()));
        }
        // Some protobuf libraries leave an empty list unset.
        if (change.value().value_case() == v1::Blob::VALUE_NOT_SET) {
            std::visit([](auto& value) { value.clear(); }, blobs[change.index()]);
        } else {
            blobs[change.index()] = from_proto(change.value());
        }
    }

    void write_seat(const v1::Changes::Seat& seat, Rules rules) {
        std::vector<std::string> groups(seat.groups().begin(), seat.groups().end());
        check_groups(groups);
        if (!rules.has_can_see && seat.shown_size() > 0)
            throw std::runtime_error("a Seat shows entities, but the room's rules have no can_see");
        for (const EntityId id : seat.shown()) {
            if (!has_ended(id)) entity(id, "shows");
        }

        Players::Entry* entry = players_.find(seat.player());
        if (entry == nullptr) return;
        entry->player.avatar = seat.avatar();
        entry->player.groups = std::move(groups);
        std::vector<EntityId> shown = sorted_ids(seat.shown());
        shown.erase(std::unique(shown.begin(), shown.end()), shown.end());
        std::vector<EntityId> sight;
        std::ranges::set_union(entry->sight, shown, std::back_inserter(sight));
        erase_ids(sight, sorted_ids(seat.hidden()));
        entry->sight = std::move(sight);
    }

    WorldState& state_;
    World& world_;
    Players& players_;
    /// In ascending order.
    std::vector<EntityId>& ended_;
    EntityId first_new_id_;
};

}  // namespace

void write_report(const v1::Report& report, Rules rules, WorldState& state, Players& players,
                  std::vector<EntityId>& ended) {
    for (auto& [id, entry] : players) erase_ids(entry.sight, ended);
    ended.clear();
    ReportedState reported = read_state(report, state.schema());
    ReportWriter writer{state, players, ended};
    report.has_changes() ? writer.apply_changes(report, std::move(reported), rules)
                         : writer.replace_all(std::move(reported));
}

}  // namespace tickwire
