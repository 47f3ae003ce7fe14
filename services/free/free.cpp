#include "services/free/free.hpp"

#include "services/free/allowance.hpp"
#include "services/free/slot.hpp"

#include <tickwire/limits.hpp>

#include <map>
#include <memory>
#include <utility>

namespace tickwire::free_game {

namespace {

// These count events, and a large one as several. The room's two together stay under what Tickwire can send
// between two snapshots, even a second apart: more would close the room.
constexpr Allowance::Terms relays_per_player{.per_second = 30, .limit = 90};
constexpr Allowance::Terms relays_per_room{.per_second = 600, .limit = 600};
constexpr Allowance::Terms corrections_per_room{.per_second = 200, .limit = 200};

double cost_of(const Record& event) {
    constexpr double bytes_per_event = 256;
    return std::max(1.0, static_cast<double>(total_bytes(event)) / bytes_per_event);
}

class Free final : public Game {
public:
    Free(World& world, std::shared_ptr<const Rules> rules) : world_(world), rules_(std::move(rules)) {}

    void join(Player& player) override {
        members_.try_emplace(player.id, player, Allowance{relays_per_player, now()});
    }

    void leave(Player& player) override {
        for (const auto& [place, slot] : members_.at(player.id).slots) world_.despawn(slot.entity());
        members_.erase(player.id);
    }

    void handle_event(Player& player, const Record& event) override {
        Member& member = members_.at(player.id);
        const auto kind = std::ranges::find(rules_->kinds, event.kind(), &KindRules::upload);
        if (kind == rules_->kinds.end()) {
            relay(member, event);
        } else if (blob_bytes(event) > upload::max_blob_bytes) {
            world_.kick(player.id, "an entity's strings, bytes and lists may take at most 1 KiB");
        } else {
            member.slot(*kind, event.get(upload::slot)).handle_upload(event, now());
        }
    }

    void tick() override {
        for (auto& [id, member] : members_) {
            for (auto& [place, slot] : member.slots) {
                slot.tick(world_, now());
                std::optional<Record>& correction = slot.correction();
                if (correction && corrections_.spend(cost_of(*correction), now()))
                    world_.send(id, *std::exchange(correction, std::nullopt));
            }
            if (rules_->view.radius > 0 && world_.find(member.player.avatar) == nullptr)
                member.player.avatar = viewpoint_of(member);
        }
    }

    /// The entities say whose they are, and their owners upload the rest again.
    [[nodiscard]] std::optional<Record> save() const override { return Record{}; }

    void restore(const Record& /*saved*/, std::span<Player* const> players) override {
        for (Player* player : players) join(*player);
        std::vector<EntityId> strays;
        for (const auto& [id, entity] : world_.entities()) {
            if (!adopt(entity)) strays.push_back(id);
        }
        for (const EntityId id : strays) world_.despawn(id);
    }

private:
    struct Member {
        Member(Player& seated, Allowance allowance) : player(seated), relays(allowance) {}

        Slot& slot(const KindRules& kind, std::size_t index) {
            return slots.try_emplace({&kind, index}, kind, player.id).first->second;
        }

        Player& player;
        Allowance relays;
        /// In the order of the schema file's kinds.
        std::map<std::pair<const KindRules*, std::size_t>, Slot> slots;
    };

    [[nodiscard]] double now() const {
        return static_cast<double>(world_.frame()) * world_.rates().tick_seconds();
    }

    void relay(Member& member, Record event) {
        const double cost = cost_of(event);
        if (!member.relays.spend(cost, now()) || !relays_.spend(cost, now())) return;
        event.set(sender, member.player.id);
        world_.broadcast(event);
    }

    [[nodiscard]] EntityId viewpoint_of(const Member& member) const {
        for (const auto& [place, slot] : member.slots) {
            if (slot.entity() != 0 && place.first->position() != nullptr) return slot.entity();
        }
        return 0;
    }

    /// The checkpoint may have been made under another schema file, which allowed more.
    bool adopt(const Entity& entity) {
        const auto member = members_.find(entity.get(owner));
        const KindRules& kind = *std::ranges::find(rules_->kinds, entity.kind(), &KindRules::entity);
        if (member == members_.end() || entity.get(upload::slot) >= kind.max_per_player) return false;
        Slot& slot = member->second.slot(kind, entity.get(upload::slot));
        if (slot.entity() != 0) return false;
        slot.adopt(entity.id());
        return true;
    }

    World& world_;
    std::shared_ptr<const Rules> rules_;
    std::map<PlayerId, Member> members_;
    Allowance relays_{relays_per_room, now()};
    Allowance corrections_{corrections_per_room, now()};
};

}  // namespace

GameDefinition definition(const Rules& rules) {
    return {.name = "free",
            .schema = rules.schema(),
            .create = [shared = std::make_shared<const Rules>(rules)](
                          World& world) { return std::make_unique<Free>(world, shared); },
            .capacity = rules.capacity,
            .max_rewind = {},
            .events_per_tick = limits::events_per_message};
}

}  // namespace tickwire::free_game
