#include "tests/support/runners.hpp"

namespace tickwire::testing {
namespace {

class RunnersGame final : public Game {
public:
    RunnersGame(World& world, Runners& handle) : world_(world), handle_(handle) { handle.world = &world; }

    void admit(JoinRequest request) override {
        if (handle_.on_admit) {
            handle_.on_admit(request);
        } else {
            Game::admit(std::move(request));
        }
    }

    void join(Player& player) override {
        player.avatar = world_.spawn(runner).id();
        handle_.calls.push_back("join " + std::to_string(player.id));
        if (handle_.on_join) handle_.on_join(player);
    }

    void leave(Player& player) override {
        world_.despawn(player.avatar);
        handle_.calls.push_back("leave " + std::to_string(player.id));
    }

    void apply_input(Player& player, const Record& input) override {
        run(world_.at(player.avatar), input, world_.rates().tick_seconds());
        ++handle_.steps;
        if (input.get(fire) && handle_.on_fire) handle_.on_fire(player);
    }

    void handle_event(Player& /*player*/, const Record& event) override {
        handle_.notes.push_back(event.get(number));
    }

    void tick() override {
        if (handle_.on_tick) handle_.on_tick(world_);
    }

    [[nodiscard]] std::optional<Record> save() const override {
        if (!handle_.saves) return std::nullopt;
        return handle_.memory ? *handle_.memory : note_of(static_cast<int>(world_.frame()));
    }

    void restore(const Record& saved, std::span<Player* const> players) override {
        if (handle_.on_restore) handle_.on_restore();
        handle_.restored_at = saved.get(number);
        handle_.restored_memory = saved;
        std::string& call = handle_.calls.emplace_back("restore");
        for (const Player* player : players) call += " " + std::to_string(player->id);
        if (players.empty()) return;
        handle_.restored_options = players.back()->options;
        handle_.restored_claims = players.back()->claims;
    }

private:
    World& world_;
    Runners& handle_;
};

}  // namespace

void run(Entity& avatar, const Record& input, double seconds) {
    avatar.set(position, avatar.get(position) + input.get(move) * (run_speed * seconds));
}

Record note_of(int value) {
    Record event{note};
    event.set(number, value);
    return event;
}

GameDefinition Runners::definition(std::size_t capacity) {
    return {.name = "runners",
            .schema = {.entities = {runner}, .room = {score}, .input = {move, fire}, .events = {note}},
            .create = [this](World& opened) { return std::make_unique<RunnersGame>(opened, *this); },
            .capacity = capacity};
}

}  // namespace tickwire::testing
