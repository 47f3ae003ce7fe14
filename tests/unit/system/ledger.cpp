#include "tests/unit/system/ledger.hpp"

#include "tests/support/caravan.hpp"
#include "tests/unit/system/intrigue.hpp"
#include "tests/unit/system/portable_game.hpp"

namespace tickwire::testing {
namespace {

const Kind ballast{"ballast", {items}};
const Kind thing{"thing", {position, health, caravan::crates}};
/// When the room's timer "pulse" is due.
constexpr Field<int> next_pulse{"next_pulse"};

class LedgerGame : public PortableGame {
public:
    LedgerGame(World& world, Ledger& ledger) : PortableGame(world), room_{world}, ledger_(ledger) {
        ledger_.rooms.insert(&room_);
        set_pulse();
        world_.set_metadata(world_.options());
    }
    LedgerGame(const LedgerGame&) = delete;
    LedgerGame& operator=(const LedgerGame&) = delete;
    ~LedgerGame() override { ledger_.rooms.erase(&room_); }

    Admission judge(const TextMap& options) override {
        world_.room().set(Ledger::room_name, options.value_or("room", ""));
        return {.sees_all = ledger_.has_secrets, .is_slow = options.contains("slow")};
    }

    void join(Player& player) override {
        if (!room_.players.insert(player.id).second) ledger_.complaints.emplace_back("a player joined twice");
        player.avatar = world_.spawn(runner).id();
        if (ledger_.has_secrets) player.groups = {intrigue::group_of(player.id)};
    }

    void leave(Player& player) override {
        if (room_.players.erase(player.id) == 0) ledger_.complaints.emplace_back("a stranger left");
        world_.despawn(player.avatar);
    }

    void apply_input(Player& player, const Record& input) override {
        run(world_.at(player.avatar), input, world_.rates().tick_seconds());
        if (input.get(fire) && world_.frame() % 8 == 0) check_rewinding(player);
    }

    /// No runner is found further away than it can run, diagonally, in the time that rewinding reaches back,
    /// plus the 100 ms by which a client's picture may differ.
    void check_rewinding(const Player& player) {
        constexpr double reach = 1.5 * run_speed * (0.5 + 0.1);
        for (const Entity& then : world_.rewind(player.seen)) {
            const Entity* now = world_.find(then.id());
            if (!then.is(runner) || now == nullptr) continue;
            // A player who catches up after a stall takes two steps in a tick.
            if (length(now->get(position) - then.get(position)) > 2 * reach)
                ledger_.complaints.emplace_back("a runner was rewound to where it has not been");
            if (world_.rewind(player.seen, then.id()) != then)
                ledger_.complaints.emplace_back("a runner was rewound differently by itself");
        }
    }

    void handle_event(Player& player, const Record& event) override {
        Entity& avatar = world_.at(player.avatar);
        const int last = avatar.get(health);
        const int next = event.get(number);
        if (next != last + 1 && (next < last || next % Ledger::epoch_stride != 1)) {
            ledger_.complaints.push_back("a player's note " + std::to_string(next) + " came after " +
                                         std::to_string(last));
        }
        avatar.set(health, next);
    }

    void answer(Player& player, const Record& args, Respond respond) override {
        handle_event(player, args);
        const int value = args.get(number);
        if (value % 3 == 0) return respond(std::to_string(value));
        Record reply{Ledger::query.reply};
        reply.set(number, value);
        if (value % 3 == 1) return respond(reply);
        const std::string name = std::to_string(player.id) + ":" + std::to_string(value);
        world_.set_timer(name, std::chrono::seconds{1});
        delayed_.emplace(name, std::bind_front(std::move(respond), std::move(reply)));
    }

    void handle_timer(const std::string& name, const Record& data) override {
        if (const auto delayed = delayed_.extract(name)) delayed.mapped()();
        if (name != "pulse") return;
        const int due = world_.room().get(next_pulse);
        if (data.get(number) != due || world_.frame() < due)
            ledger_.complaints.emplace_back("a timer fired early, or with another's data");
        if (!ledger_.is_still) set_pulse();
    }

    void tick() override {
        World& world = world_;
        if (!ledger_.is_still && world.frame() >= world.room().get(next_pulse))
            ledger_.complaints.emplace_back("a timer did not fire");
        if (ledger_.is_still || world.frame() % 4 != 0) return;
        const int count = world.room().get(score) + 1;
        world.room().set(score, count);
        world.broadcast(note_of(count));
        if (ledger_.has_secrets) intrigue::advance(world, count);

        std::vector<EntityId> spent;
        for (const auto& [id, entity] : world.entities()) {
            if (!entity.is(thing)) continue;
            world.at(id).set(position, entity.get(position) + Vec2{0.7, id % 2 == 0 ? 0.3 : -0.3});
            if (count - entity.get(health) > 30) spent.push_back(id);
        }
        for (const EntityId id : spent) world.despawn(id);
        if (count % 7 == 0) spawn_thing(count);
        if (count % 3 == 0) world.despawn(spawn_thing(count));
        if (count % 5 == 0) restock(count / 5);
    }

    [[nodiscard]] std::optional<Record> save() const override {
        return ledger_.saves ? std::optional{present_ballast()} : std::nullopt;
    }

    void restore(const Record& saved, std::span<Player* const> players) override {
        if (saved.get(items) != present_ballast().get(items))
            ledger_.complaints.emplace_back("a checkpoint mixes two moments");
        for (const Player* player : players) room_.players.insert(player->id);
    }

private:
    [[nodiscard]] Record present_ballast() const {
        Record record{ballast};
        record.set(items, {std::string(ledger_.ballast_bytes, static_cast<char>(world_.room().get(score)))});
        return record;
    }

    EntityId spawn_thing(int count) {
        Entity& entity = world_.spawn(thing);
        entity.set(health, count);
        entity.append(caravan::crates, caravan::crate(count));
        return entity.id();
    }

    /// Adds, changes and removes the items of a map, and checks that the last change has not been lost.
    void restock(int turn) {
        Record& room = world_.room();
        const auto depot = [](int number) { return std::to_string(number % 5); };
        if (turn > 1 && room.get(caravan::depots, depot(turn - 1)) != std::vector{caravan::crate(turn - 1)})
            ledger_.complaints.emplace_back("a map has lost an item");
        room.set(caravan::depots, depot(turn), {caravan::crate(turn)});
        room.set(caravan::depots, depot(turn + 3), {});
        room.erase(caravan::depots, depot(turn + 2));
    }

    void set_pulse() {
        constexpr std::chrono::seconds interval{2};
        World& world = world_;
        const auto due = static_cast<int>(world.frame() + world.rates().whole_frames_in(interval));
        world.room().set(next_pulse, due);
        world.set_timer("pulse", interval, note_of(due));
    }

    /// By the name of the timer that answers each.
    std::map<std::string, std::function<void()>> delayed_;
    Ledger::OpenRoom room_;
    Ledger& ledger_;
};

class SecretiveLedgerGame final : public LedgerGame {
public:
    using LedgerGame::LedgerGame;

    bool can_see(const Player& player, const Entity& entity) override {
        return intrigue::is_shown(world_, player.id, entity);
    }
};

}  // namespace

GameDefinition Ledger::definition() {
    return {.name = "ledger",
            .schema = {.entities = {runner, thing, intrigue::plot, intrigue::spy},
                       .room = {score, room_name, next_pulse, caravan::depots},
                       .input = {move, fire},
                       .events = {note},
                       .view = {view_radius},
                       .requests = {query}},
            .create = [this](World& world) -> std::unique_ptr<Game> {
                if (has_secrets) return std::make_unique<SecretiveLedgerGame>(world, *this);
                return std::make_unique<LedgerGame>(world, *this);
            },
            .grace = std::chrono::seconds{6},
            .rates = Rates{.tick_rate = 20, .send_every = 1},
            .persistent = saves&& is_persistent};
}

GameDefinition Ledger::rearranged() {
    GameDefinition game = definition();
    Schema& schema = game.schema;
    std::ranges::reverse(schema.entities);
    schema.room = {caravan::depots, next_pulse, health, room_name, score};
    schema.input = {fire, move};
    schema.events = {{"unused", {items}}, note};
    schema.requests = {{.args = {"unused", {}}}, query};
    return game;
}

}  // namespace tickwire::testing
