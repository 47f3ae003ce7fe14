#include "tests/unit/system/ledger.hpp"

namespace tickwire::testing {
namespace {

const Kind thing{"thing", {position, health}};

class LedgerGame final : public Game {
public:
    LedgerGame(World& world, Ledger& ledger) : room_{world}, ledger_(ledger) { ledger_.rooms.insert(&room_); }
    LedgerGame(const LedgerGame&) = delete;
    LedgerGame& operator=(const LedgerGame&) = delete;
    ~LedgerGame() override { ledger_.rooms.erase(&room_); }

    void admit(JoinRequest request) override {
        room_.world.room().set(Ledger::room_name, request.options.value_or("room", ""));
        if (!request.options.contains("slow")) return request.accept();
        room_.world.run_in_background([] {}, [request] { request.accept(); });
    }

    void join(Player& player) override {
        if (!room_.players.insert(player.id).second) ledger_.complaints.emplace_back("a player joined twice");
        player.avatar = room_.world.spawn(runner).id();
    }

    void leave(Player& player) override {
        if (room_.players.erase(player.id) == 0) ledger_.complaints.emplace_back("a stranger left");
        room_.world.despawn(player.avatar);
    }

    void apply_input(Player& player, const Record& input) override {
        run(room_.world.at(player.avatar), input, room_.world.rates().tick_seconds());
    }

    void handle_event(Player& player, const Record& event) override {
        Entity& avatar = room_.world.at(player.avatar);
        const int last = avatar.get(health);
        const int next = event.get(number);
        if (next != last + 1 && (next < last || next % Ledger::epoch_stride != 1)) {
            ledger_.complaints.push_back("a player's note " + std::to_string(next) + " came after " +
                                         std::to_string(last));
        }
        avatar.set(health, next);
    }

    void tick() override {
        World& world = room_.world;
        if (ledger_.is_still || world.frame() % 4 != 0) return;
        const int count = world.room().get(score) + 1;
        world.room().set(score, count);
        world.broadcast(note_of(count));

        std::vector<EntityId> spent;
        for (const auto& [id, entity] : world.entities()) {
            if (!entity.is(thing)) continue;
            world.at(id).set(position, entity.get(position) + Vec2{0.7, id % 2 == 0 ? 0.3 : -0.3});
            if (count - entity.get(health) > 30) spent.push_back(id);
        }
        for (const EntityId id : spent) world.despawn(id);
        if (count % 7 == 0) world.spawn(thing).set(health, count);
    }

    [[nodiscard]] std::optional<Record> save() const override {
        return ledger_.saves ? std::optional{Record{}} : std::nullopt;
    }

    void restore(const Record& /*saved*/, std::span<Player* const> players) override {
        for (const Player* player : players) room_.players.insert(player->id);
    }

private:
    Ledger::OpenRoom room_;
    Ledger& ledger_;
};

}  // namespace

GameDefinition Ledger::definition() {
    return {.name = "ledger",
            .schema = {.entities = {runner, thing},
                       .room = {score, room_name},
                       .input = {move},
                       .events = {note},
                       .view = {view_radius}},
            .create = [this](World& world) { return std::make_unique<LedgerGame>(world, *this); },
            .grace = std::chrono::seconds{6},
            .max_rewind = {}};
}

}  // namespace tickwire::testing
