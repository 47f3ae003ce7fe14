// The examples of docs/testing-cpp.md.
#include "tests/unit/testing/bazaar.hpp"

namespace bazaar {
namespace {

TEST(Bazaar, ATradersGoldIsASecret) {
    TestRoom room{definition()};
    TestPlayer& ann = room.join({.claims = {{"sub", "ann"}}});
    TestPlayer& bob = room.join();

    Record order{buy.args};
    order.set(price, 3);
    EXPECT_EQ(ann.request(order).get(balance), 7);

    EXPECT_EQ(ann.view().find(ann.avatar())->get(gold), 7);
    EXPECT_EQ(bob.view().find(ann.avatar())->get(gold), 0);
}

TEST(Bazaar, ACrashGoesBackToTheCheckpoint) {
    TestRoom room{definition()};
    TestPlayer& ann = room.join();
    ann.set_input(move, {1, 0});
    room.step(10);
    const std::string saved = room.save();

    room.step(5);
    room.restore(saved);
    EXPECT_EQ(ann.view().find(ann.avatar())->get(position).x, 10);
}

}  // namespace
}  // namespace bazaar
