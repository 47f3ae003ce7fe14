#include "services/simulation/checkpoint/table_coding.hpp"
#include "tests/unit/match/fixture.hpp"

#include <fstream>
#include <iterator>

namespace tickwire::testing {
namespace {

/// A lease as version 1 wrote it. It is never written again: every release must open these very bytes.
std::string stored_by_version_1() {
    std::ifstream file{STORED_FOLDER "/room-v1.bin", std::ios::binary};
    return {std::istreambuf_iterator{file}, {}};
}

VirtualSocket& resume_stored_room(Match& match) {
    match.store().entries[{.name = "runners.runners"}] = {1, stored_by_version_1()};
    VirtualSocket& socket = match.connect();
    socket.write(join_message([](v1::Join& join) { join.mutable_resume()->set_token("token 99"); }));
    match.run_for(100ms);
    return socket;
}

TEST(Checkpoint, OfVersion1OpensWhole) {
    Runners game;
    Match match{game.definition()};
    const v1::Personal personal =
        read_message(resume_stored_room(match).received.back()).snapshot().personal();

    const Entity& avatar = game.world->at(personal.avatar());
    EXPECT_EQ(avatar.get(position), (Vec2{1.0 / 3, -2.5}));
    EXPECT_EQ(avatar.get(health), 73);
    EXPECT_THAT(avatar.get(items), ElementsAre("rope", "lamp"));
    EXPECT_EQ(avatar.teleports(), 1U);
    EXPECT_EQ(personal.owned(1).blobs(0).data(), "king");
    EXPECT_EQ(game.world->room().get(score), 7);
    EXPECT_EQ(game.restored_at, 63);
    EXPECT_EQ(game.restored_options.value_or("name", ""), "first");

    auto& newcomer = match.join({.room = "runners"});
    match.run_for(100ms);
    EXPECT_EQ(newcomer.core().closure().code, CloseCode::room_locked);
}

TEST(Checkpoint, WithAnIntegerThatIsNoNumberIsDamaged) {
    v1::Checkpoint::Table table = table_of(note);
    append(table, note_of(1));
    table.set_numbers(0, std::nan(""));
    EXPECT_THAT([&] { return rows_of(table, note); },
                ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("an integer is not finite")));
}

TEST(Checkpoint, IsMatchedToAChangedSchemaByNameAndType) {
    constexpr Field<int> armour{"armour"};
    constexpr Field<std::string> health_as_text{"health"};
    Runners game;
    GameDefinition definition = game.definition();
    definition.schema.entities = {{"crate", {position}},
                                  {"runner", {armour, items, health_as_text, position}}};
    definition.create = [](World&) { return std::make_unique<Game>(); };
    Match match{definition};
    resume_stored_room(match);
    auto& watcher = match.join({.spectator = true});
    match.run_for(200ms);

    const Entity* avatar = watcher.scene().find(1);
    ASSERT_NE(avatar, nullptr);
    EXPECT_DOUBLE_EQ(avatar->get(position).y, -2.5);
    EXPECT_THAT(avatar->get(items), ElementsAre("rope", "lamp"));
    EXPECT_EQ(avatar->get(armour), 0);
    EXPECT_EQ(avatar->get(health_as_text), "");
}

}  // namespace
}  // namespace tickwire::testing
