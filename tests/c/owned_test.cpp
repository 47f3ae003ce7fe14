#include "services/free/free.hpp"
#include "services/free/schema_file.hpp"
#include "tests/c/c_client.hpp"

namespace tickwire::testing {
namespace {

TEST(COwned, IsSpawnedMovedTeleportedAndDespawned) {
    Match match{free_game::definition(free_game::parse_rules(
        R"({"version": 1, "entities": {"ship": {"maxPerPlayer": 1, "properties": {"position": "vec2"}}}})"))};
    const CClient pilot{match, options_for("free")};
    const CClient watcher{match, options_for("free")};
    match.run_for(1s);

    const CRecord values{tickwire_kinds_find(pilot.room().entities, "ship")};
    const tickwire_upload_options uploads = tickwire_upload_options_defaults();
    set_vec2(values, "position", {1, 2});
    auto ship =
        got<tickwire_owned>(tickwire_client_spawn, pilot.handle, values.handle(), &uploads, pilot.now());
    EXPECT_THAT(tickwire_client_spawn(pilot.handle, values, &uploads, pilot.now(), &ship),
                FailsWith(TICKWIRE_ERROR_REFUSED, "maxPerPlayer"));
    match.run_for(1s);
    const auto id = got<EntityId>(tickwire_owned_id, ship);
    EXPECT_EQ(vec2_in(watcher.entity(id), "position"), (Vec2{1, 2}));

    set_vec2(values, "position", {3, 2});
    ok(tickwire_owned_set(ship, values, pilot.now()));
    match.run_for(20ms);
    EXPECT_EQ(vec2_in(pilot.entity(id), "position"), (Vec2{3, 2}));
    match.run_for(1s);
    const std::uint32_t teleports = watcher.entity(id).teleports;
    set_vec2(values, "position", {90, 2});
    ok(tickwire_owned_teleport(ship, values, pilot.now()));
    match.run_for(1s);
    EXPECT_EQ(vec2_in(watcher.entity(id), "position"), (Vec2{90, 2}));
    EXPECT_EQ(watcher.entity(id).teleports, teleports + 1);

    const CRecord other{pilot.room().input};
    EXPECT_THAT(tickwire_owned_set(ship, other, pilot.now()), FailsWith(TICKWIRE_ERROR_TYPE, "'ship'"));
    ok(tickwire_owned_get(ship, other));
    EXPECT_EQ(vec2_in(got<tickwire_values>(tickwire_record_values, other.handle()), "position"),
              (Vec2{90, 2}));

    ok(tickwire_owned_despawn(ship));
    match.run_for(1s);
    EXPECT_TRUE(watcher.entities().empty());
    EXPECT_THAT(tickwire_owned_set(ship, values, pilot.now()), FailsWith(TICKWIRE_ERROR_HANDLE, "despawned"));
}

}  // namespace
}  // namespace tickwire::testing
