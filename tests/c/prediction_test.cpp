#include "tests/c/runners_match.hpp"

namespace tickwire::testing {
namespace {

constexpr Link slow_link{.latency = 75ms, .jitter = 15ms};

bool run_in_c(void* /*context*/, const tickwire_values* avatar, const tickwire_values* input,
              const tickwire_step_info* info) {
    set_vec2(avatar->record, "position",
             vec2_in(*avatar, "position") + vec2_in(*input, "move") * (run_speed * info->seconds));
    return true;
}

struct CAvatarPrediction : RunnersMatch {
    CAvatarPrediction() : RunnersMatch(slow_link) {}
};

TEST_F(CAvatarPrediction, MovesAtOnceAndNeedsNoCorrection) {
    predict_with(run_in_c, nullptr);
    match.run_for(1s);
    client.steer({1, 0});
    match.run_for(60ms);
    EXPECT_GT(vec2_in(client.avatar(), "position").x, 0.1);
    EXPECT_EQ(runners.x_of(client.status().avatar), 0);

    match.run_for(2s);
    EXPECT_EQ(client.stats().corrections, 0U);
}

TEST_F(CAvatarPrediction, DiscardsAStepThatFailsAndSaysSo) {
    predict_with([](void* context, auto... rest) { return !run_in_c(context, rest...); }, nullptr);
    match.run_for(1s);
    std::string error;
    client.on_draw = [&] {
        if (client.scene.prediction_error != nullptr) error = client.scene.prediction_error;
    };
    client.steer({1, 0});
    match.run_for(60ms);

    EXPECT_EQ(error, "the callback 'step' returned false");
    EXPECT_EQ(vec2_in(client.avatar(), "position").x, 0);
}

// Each player runs, and fires darts that fly at a random speed. A drone, which the rules create, drifts.
const Kind archer = Kind{"archer", {position}}.predicted();
constexpr Field<double> pace{"pace"};
const Kind dart = Kind{"dart", {position, pace}}.predicted();
const Kind loosed = Kind{"loosed", {number}}.predicted();

class Archery final : public Game {
public:
    explicit Archery(World& world)
        : world_(world), drone_(world.spawn(archer).id()), drift_(world.random()) {}

    void join(Player& player) override { player.avatar = world_.spawn(archer).id(); }

    void apply_input(Player& player, const Record& input) override {
        run(world_.at(player.avatar), input, world_.rates().tick_seconds());
        if (!input.get(fire)) return;
        world_.spawn(dart).set(pace, 0.1 + world_.random() / 10);
        world_.broadcast(Record{loosed});
    }

    void tick() override {
        world_.at(drone_).set(position, world_.at(drone_).get(position) + Vec2{0, drift_});
        std::vector<EntityId> darts;
        for (const auto& [id, entity] : world_.entities()) {
            if (entity.is(dart)) darts.push_back(id);
        }
        for (const EntityId id : darts) {
            Entity& entity = world_.at(id);
            entity.set(position, entity.get(position) + Vec2{entity.get(pace), 0});
            if (entity.get(position).x > 5) world_.despawn(id);
        }
    }

private:
    World& world_;
    EntityId drone_;
    double drift_;
};

/// The same rules, through the C functions.
struct CArchery {
    static CArchery& at(void* context) { return *static_cast<CArchery*>(context); }

    static bool create(void* context, tickwire_world world) {
        CArchery& self = at(context);
        const auto info = got<tickwire_world_info>(tickwire_world_get_info, world);
        self.dart_kind = tickwire_kinds_find(info.entities, "dart");
        self.drone =
            got<tickwire_values>(tickwire_world_spawn, world, tickwire_kinds_find(info.entities, "archer"))
                .id;
        self.drift = got<double>(tickwire_world_random, world);
        return true;
    }

    static bool apply_input(void* context, tickwire_world world, tickwire_player* player,
                            const tickwire_values* input) {
        const auto info = got<tickwire_world_info>(tickwire_world_get_info, world);
        const auto avatar = got<tickwire_values>(tickwire_world_find, world, player->avatar);
        run_in_c(context, &avatar, input, &info.step);
        if (integer_in(input->record, "fire") == 0) return true;
        const auto shot = got<tickwire_values>(tickwire_world_spawn, world, at(context).dart_kind);
        const double speed = 0.1 + got<double>(tickwire_world_random, world) / 10;
        ok(tickwire_record_set_numbers(shot.record, "pace", &speed, 1));
        ok(tickwire_world_send(world, 0, CRecord{info.events.items[0]}));
        return true;
    }

    static bool tick(void* context, tickwire_world world) {
        const CArchery& self = at(context);
        const auto drone = got<tickwire_values>(tickwire_world_find, world, self.drone);
        set_vec2(drone.record, "position", vec2_in(drone, "position") + Vec2{0, self.drift});
        for (const tickwire_values& shot :
             got_all<tickwire_values>(tickwire_world_entities, world, self.dart_kind)) {
            const double speed = shot.numbers[tickwire_kind_find(shot.kind, "pace")->offset];
            set_vec2(shot.record, "position", vec2_in(shot, "position") + Vec2{speed, 0});
            if (vec2_in(shot, "position").x <= 5) continue;
            ok(tickwire_world_despawn(world, shot.id));
            EXPECT_THAT(tickwire_record_teleport(shot.record), FailsWith(TICKWIRE_ERROR_HANDLE, "despawned"));
        }
        return true;
    }

    static std::string frame_of(tickwire_world world) {
        return std::to_string(got<tickwire_world_info>(tickwire_world_get_info, world).step.frame);
    }

    static bool save_physics(void* context, tickwire_world world, tickwire_blob* saved) {
        CArchery& self = at(context);
        self.physics = frame_of(self.last_world = world);
        *saved = {self.physics.data(), static_cast<std::int32_t>(self.physics.size())};
        return true;
    }

    static bool restore_physics(void* context, tickwire_world world, const tickwire_blob* saved) {
        EXPECT_EQ(saved->data, frame_of(world));
        ++at(context).restores;
        return true;
    }

    static void on_misprediction(void* context, const tickwire_misprediction* found) {
        at(context).mispredicted.emplace_back(found->property);
        EXPECT_EQ(found->predicted.kind, found->actual.kind);
    }

    const tickwire_kind* dart_kind = nullptr;
    EntityId drone = 0;
    double drift = 0;
    std::string physics;
    int restores = 0;
    tickwire_world last_world{};
    std::vector<std::string> mispredicted;
};

class CWorldPrediction : public ::testing::Test {
protected:
    CWorldPrediction() {
        tickwire_prediction prediction = tickwire_prediction_defaults();
        prediction.context = &rules;
        prediction.rules = {.create = CArchery::create,
                            .apply_input = CArchery::apply_input,
                            .tick = CArchery::tick,
                            .save_physics = CArchery::save_physics,
                            .restore_physics = CArchery::restore_physics};
        prediction.on_misprediction = CArchery::on_misprediction;
        ok(tickwire_client_set_prediction(client.handle, &prediction));
        match.run_for(3s);
    }

    CArchery rules;
    Match match{define_game<Archery>(
        "archery", {.entities = {archer, dart}, .input = {move, fire}, .events = {loosed}})};
    CClient client{match, options_for("archery"), slow_link};
};

TEST_F(CWorldPrediction, SpawnsAtOnceWithTheServersIdsAndRandomNumbers) {
    const std::uint64_t corrections = client.stats().corrections;
    std::array<int, 3> counts{};
    client.on_draw = [&] {
        EXPECT_EQ(client.scene.prediction_error, nullptr);
        counts[0] += client.scene.spawned_count;
        counts[1] += client.scene.event_count;
        counts[2] += client.scene.despawned_count;
    };
    client.steer({1, 0});
    ok(tickwire_client_press(client.handle, "fire"));
    match.run_for(60ms);
    EXPECT_THAT(counts, ElementsAre(1, 1, 0));

    match.run_for(2s);
    EXPECT_THAT(counts, ElementsAre(1, 1, 1));
    EXPECT_EQ(client.stats().corrections, corrections);
    EXPECT_THAT(rules.mispredicted, ::testing::IsEmpty());
    EXPECT_GT(rules.restores, 20);
}

TEST_F(CWorldPrediction, NamesWhatItGetsWrong) {
    rules.drift += 1;
    match.run_for(500ms);
    EXPECT_THAT(rules.mispredicted, ::testing::Contains("position"));
}

TEST_F(CWorldPrediction, LendsItsWorldOnlyToACallback) {
    EXPECT_THAT(tickwire_world_despawn(rules.last_world, rules.drone),
                FailsWith(TICKWIRE_ERROR_HANDLE, "expired"));
}

}  // namespace
}  // namespace tickwire::testing
