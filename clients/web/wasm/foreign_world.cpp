#include "clients/web/wasm/foreign_world.hpp"

#include "clients/core/prediction/world_rules.hpp"
#include "clients/web/wasm/exports.hpp"
#include "clients/web/wasm/foreign_step.hpp"
#include "proto/model/detail.hpp"

namespace tickwire::web {

template <>
inline constexpr auto fields<PredictedPlayer> = std::tuple{&PredictedPlayer::id, &PredictedPlayer::avatar,
                                                           &PredictedPlayer::input, &PredictedPlayer::stamp};

namespace {

class ForeignWorld final : public WorldRules {
public:
    ForeignWorld(const void* client, std::optional<Error>& error) : client_(client), error_(error) {}

    void open(const RoomInfo& room, const RoomOrigin& origin) override {
        schema_ = room.schema;
        reply(Call::open);
        output.write(room.player);
        output.write(origin.first_entity);
        output.write(origin.seed);
        output.write(origin.options);
        call();
    }

    void update_others(std::span<const Entity> changed, std::span<const EntityId> removed) override {
        reply(Call::update_others);
        write_entities(changed);
        output.write(removed.size());
        for (const EntityId id : removed) output.write(id);
        call();
    }

    void load(const PredictedWorld& world, Load cause) override {
        reply(cause == Load::rollback ? Call::roll_back : Call::load_rounded);
        output.write(world.frame);
        output.write(world.room);
        write_entities(world.entities);
        output.write(world.players);
        call();
    }

    bool step(PredictedWorld& world, bool is_replay, StepEffects& effects) override {
        reply(Call::step);
        output.write(world.frame);
        output.write(is_replay);
        output.write(world.players);
        if (!call()) return false;

        // The world is loaded again after a failure, so it must stay as it was until all has been checked.
        Record room{schema_.room};
        std::vector<Entity> entities;
        if (!read_checked(room) || !read_entities(entities) || !read_entities(effects.despawned))
            return false;
        for (auto count = input.read<std::size_t>(); count > 0; --count) {
            if (!read_checked(effects.events.emplace_back(schema_.events[input.read<std::size_t>()])))
                return false;
        }
        world.room = std::move(room);
        world.entities = std::move(entities);
        for (PredictedPlayer& player : world.players) input.read(player.avatar);
        return true;
    }

    void report(const Misprediction& misprediction) {
        reply(Call::mispredict);
        output.write(misprediction.frame);
        output.write(misprediction.entity);
        output.write(misprediction.property);
        for (const auto* side : {&misprediction.predicted, &misprediction.actual}) {
            output.write(side->has_value());
            if (!*side) continue;
            output.write(index_of((*side)->kind(), schema_.entities).value_or(schema_.entities.size()));
            output.write(**side);
        }
        call();
    }

private:
    enum class Call { open, update_others, roll_back, load_rounded, step, mispredict };

    bool call() { return host_step(client_, output.data()); }

    void write_entities(std::span<const Entity> entities) {
        output.write(entities.size());
        for (const Entity& entity : entities) {
            output.write(entity.id());
            output.write(*index_of(entity.kind(), schema_.entities));
            output.write(entity.teleports());
            output.write(entity);
        }
    }

    bool read_checked(Record& record) {
        input.read(record);
        auto flaw = check(record);
        if (!flaw) return true;
        error_ = std::move(flaw);
        return false;
    }

    bool read_entities(std::vector<Entity>& entities) {
        for (auto count = input.read<std::size_t>(); count > 0; --count) {
            entities.push_back({input.read<EntityId>(), schema_.entities[input.read<std::size_t>()],
                                input.read<std::uint32_t>()});
            if (!read_checked(entities.back())) return false;
        }
        return true;
    }

    const void* client_;
    std::optional<Error>& error_;
    Schema schema_;
};

}  // namespace

Prediction read_foreign_world(const void* client, std::optional<Error>& error) {
    auto rules = std::make_unique<ForeignWorld>(client, error);
    Prediction prediction;
    input.read(prediction.ease);
    // The prediction owns the rules, so they last as long as this callback.
    if (input.read<bool>())
        prediction.on_misprediction = [world = rules.get()](const Misprediction& first) {
            world->report(first);
        };
    prediction.world = make_world_source(std::move(rules));
    return prediction;
}

}  // namespace tickwire::web
