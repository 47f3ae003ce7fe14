// The program of docs/cpp-server.md.
#include <tickwire/log.hpp>
#include <tickwire/main.hpp>
#include <tickwire/metrics.hpp>

using namespace tickwire;

constexpr Field<int> lives{"lives"};
const Kind fighter{"fighter", {lives}};
const Schema schema{.entities = {fighter}};

struct Settings {
    int lives = 3;
    bool is_ranked = false;
};

const Counter joins{"dojo_joins_total", "Players who have joined", {"belt"}};
const Gauge fighters{"dojo_fighters", "Players on the mat"};

class Dojo : public Game {
public:
    Dojo(World& world, Settings settings) : world_(world), settings_(settings) {}

    void join(Player& player) override {
        Entity& avatar = world_.spawn(fighter);
        avatar.set(lives, settings_.lives);
        player.avatar = avatar.id();

        log_info(player.options["name"], " joins ", world_.room_name(), ", ranked: ", settings_.is_ranked);
        joins.add(1, {player.options["belt"]});
        fighters.add(1);
    }

    void leave(Player& player) override {
        world_.despawn(player.avatar);
        fighters.add(-1);
    }

private:
    World& world_;
    Settings settings_;
};

int main(int argc, char** argv) {
    Settings settings;
    std::size_t seats = 8;
    const auto define_games = [&] {
        GameDefinition dojo = define_game<Dojo>("dojo", schema, settings);
        dojo.capacity = seats;
        return std::vector{dojo};
    };
    return run(argc, argv,
               {.flags = {{"--lives", "What each player starts with", &settings.lives, 1, 9},
                          {"--ranked", "Count the results", &settings.is_ranked},
                          {"--seats", "Players in a room", &seats, 1}},
                .define_games = define_games});
}
