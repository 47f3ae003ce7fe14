#include <tickwire/game.hpp>

#include <gtest/gtest.h>

namespace tickwire {
namespace {

struct Greeter : Game {
    Greeter(World& /*world*/, std::string greeting, const std::unique_ptr<int>& step, std::string& heard) {
        heard += std::move(greeting) + std::to_string(*step);
    }
};

TEST(DefineGame, GivesEachRoomTheArgumentsThatItKept) {
    std::string heard;
    std::string greeting = "hi";
    const GameDefinition game =
        define_game<Greeter>("greeter", {}, greeting, std::make_unique<int>(2), std::ref(heard));
    greeting = "bye";

    World world{{}, {}};
    EXPECT_TRUE(game.create(world));
    EXPECT_TRUE(GameDefinition{game}.create(world));
    EXPECT_EQ(heard, "hi2hi2");
}

}  // namespace
}  // namespace tickwire
