#include "services/free/free.hpp"
#include "services/free/schema_file.hpp"
#include "tests/integration/native/auction.hpp"
#include "tests/integration/native/ballast.hpp"
#include "tests/integration/native/track.hpp"
#include "tests/support/yard.hpp"

#include <tickwire/main.hpp>

#include <filesystem>
#include <thread>

namespace tickwire::track {
namespace {

class Track final : public Game {
public:
    explicit Track(World& world) : world_(world) {}

    /// Asks a pretend database, which takes as long as the option `lookup_ms` says.
    void admit(JoinRequest request) override {
        const std::chrono::milliseconds lookup{std::stoi(request.options.value_or("lookup_ms", "0"))};
        const auto is_welcome = [lookup, name = request.options.value_or("name", "")] {
            std::this_thread::sleep_for(lookup);
            return name != "banned";
        };
        world_.run_in_background(is_welcome, [request](bool welcome) {
            welcome ? request.accept() : request.refuse("you are banned");
        });
    }

    /// The option `fail` is thrown, with a byte that is not UTF-8. `hang_while` names a file.
    void join(Player& player) override {
        if (const std::string text = player.options.value_or("fail", ""); !text.empty()) {
            throw std::runtime_error(text + '\xff');
        }
        hang_while_ = player.options.value_or("hang_while", "");
        player.avatar = world_.spawn(runner, player.id).id();
    }

    void leave(Player& player) override { world_.despawn(player.avatar); }

    void apply_input(Player& player, const Record& input) override {
        step(world_.at(player.avatar), input, world_.rates().tick_seconds());
    }

    void handle_event(Player& player, const Record& event) override {
        Entity& avatar = world_.at(player.avatar);
        if (event.is(shove)) avatar.set(distance, avatar.get(distance) + 1);
        if (event.is(echo)) world_.send(player.id, event);
    }

    void tick() override {
        while (!hang_while_.empty() && std::filesystem::exists(hang_while_)) {
            std::this_thread::sleep_for(std::chrono::milliseconds{10});
        }
        Record event{beat};
        event.set(number, ++beats_);
        world_.broadcast(event);
    }

private:
    World& world_;
    int beats_ = 0;
    std::filesystem::path hang_while_;
};

}  // namespace
}  // namespace tickwire::track

int main(int argc, char** argv) {
    using namespace tickwire;
    const auto create = [](World& world) { return std::make_unique<track::Track>(world); };
    const auto persistent_ballast = [](const std::string& name) {
        GameDefinition game = ballast::definition();
        game.name = name;
        game.persistent = true;
        return game;
    };
    return run(argc, argv,
               {.games = {{.name = "track",
                           .schema = track::schema,
                           .create = create,
                           .capacity = 4,
                           .queues = {{.name = "sprint"}}},
                          ballast::definition(),
                          auction::definition(),
                          define_game<testing::yard::Yard>("yard", testing::yard::schema),
                          free_game::definition(free_game::parse_rules(free_game::default_schema))},
                .game_flags = {{.name = "--persistent",
                                .value_name = "NAME",
                                .description = "Add a persistent ballast",
                                .load = persistent_ballast}}});
}
