#include "tests/c/runners_match.hpp"

#include <cmath>
#include <thread>

namespace tickwire::testing {
namespace {

using CMisuse = RunnersMatch;

TEST_F(CMisuse, AHandleIsStaleEvenWhenItsPlaceIsTakenAgain) {
    const tickwire_record destroyed = CRecord{client.room().input};
    const CRecord successor{client.room().input};
    EXPECT_THAT(tickwire_record_set_integer(destroyed, "fire", 1),
                FailsWith(TICKWIRE_ERROR_HANDLE, "destroyed"));
    EXPECT_THAT(tickwire_record_destroy(destroyed), FailsWith(TICKWIRE_ERROR_HANDLE, "record"));
    EXPECT_EQ(integer_in(successor, "fire"), 0);
}

TEST_F(CMisuse, ASceneExpiresWithTheNextSampleOrItsClient) {
    const CRecord kept{client.room().input};
    const tickwire_record earlier = client.avatar().record;
    ok(tickwire_record_copy(earlier, kept));
    match.run_for(20ms);
    EXPECT_THAT(tickwire_record_copy(earlier, kept), FailsWith(TICKWIRE_ERROR_HANDLE, "expired"));

    const tickwire_record latest = client.avatar().record;
    ok(tickwire_client_destroy(client.handle));
    EXPECT_THAT(tickwire_record_copy(latest, kept), FailsWith(TICKWIRE_ERROR_HANDLE, "expired"));
    EXPECT_THAT(tickwire_client_leave(client.handle), FailsWith(TICKWIRE_ERROR_HANDLE, "client"));
    EXPECT_EQ(integer_in(kept, "health"), 0);
}

TEST_F(CMisuse, AHandleOfAnotherTypeOrOfNothingIsRefused) {
    const tickwire_record record = client.avatar().record;
    EXPECT_THAT(tickwire_client_leave({record.id}), FailsWith(TICKWIRE_ERROR_HANDLE, "another type"));
    EXPECT_THAT(tickwire_record_destroy({client.handle.id}),
                FailsWith(TICKWIRE_ERROR_HANDLE, "another type"));
    EXPECT_THAT(tickwire_interpolator_reset({client.handle.id}),
                FailsWith(TICKWIRE_ERROR_HANDLE, "interpolator"));
    EXPECT_THAT(tickwire_world_despawn({record.id}, 1), FailsWith(TICKWIRE_ERROR_HANDLE, "world"));
    EXPECT_THAT(tickwire_client_leave({0}), FailsWith(TICKWIRE_ERROR_HANDLE, "is zero"));
    EXPECT_THAT(tickwire_client_leave({UINT64_MAX}), FailsWith(TICKWIRE_ERROR_HANDLE, "client"));
    EXPECT_THAT(tickwire_owned_despawn({client.handle, 0}), FailsWith(TICKWIRE_ERROR_HANDLE, "despawned"));
}

TEST_F(CMisuse, ASceneIsReadOnlyAndNotTheCallers) {
    const tickwire_record lent = client.avatar().record;
    EXPECT_THAT(tickwire_record_set_integer(lent, "health", 1),
                FailsWith(TICKWIRE_ERROR_REFUSED, "read-only"));
    EXPECT_THAT(tickwire_record_destroy(lent), FailsWith(TICKWIRE_ERROR_REFUSED, "lent"));
    EXPECT_THAT(tickwire_record_copy(lent, lent), FailsWith(TICKWIRE_ERROR_REFUSED, "lent"));
    EXPECT_THAT(tickwire_record_teleport(lent), FailsWith(TICKWIRE_ERROR_REFUSED, "being predicted"));
}

TEST_F(CMisuse, AWrongValueIsNamed) {
    const CRecord input{client.room().input};
    const std::array numbers{std::nan(""), 0.0, 0.0};
    EXPECT_THAT(tickwire_record_set_numbers(input, "move", numbers.data(), 2),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "finite"));
    EXPECT_THAT(tickwire_record_set_numbers(input, "move", numbers.data(), 3),
                FailsWith(TICKWIRE_ERROR_TYPE, "2, not 3"));
    EXPECT_THAT(tickwire_record_set_text(input, "fire", "yes", -1),
                FailsWith(TICKWIRE_ERROR_TYPE, "not a string"));
    EXPECT_THAT(tickwire_record_set_integer(input, "jump", 1),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "no property 'jump'"));
    EXPECT_THAT(tickwire_client_send(client.handle, input),
                FailsWith(TICKWIRE_ERROR_REFUSED, "no kind of event"));
    EXPECT_THAT(tickwire_client_sample(client.handle, -1, &client.scene),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "now_us"));

    const tickwire_upload_options uploads = tickwire_upload_options_defaults();
    tickwire_owned owned{};
    EXPECT_THAT(tickwire_client_spawn(client.handle, input, &uploads, client.now(), &owned),
                FailsWith(TICKWIRE_ERROR_REFUSED, "only the game 'free'"));
}

TEST_F(CMisuse, ANullOrForeignPointerIsRefused) {
    const auto is_null = FailsWith(TICKWIRE_ERROR_ARGUMENT, "is null");
    tickwire_client created{};
    tickwire_record record{};
    EXPECT_THAT(tickwire_client_create(nullptr, &created), is_null);
    EXPECT_THAT(tickwire_client_sample(client.handle, client.now(), nullptr), is_null);
    EXPECT_THAT(tickwire_client_press(client.handle, nullptr), is_null);
    EXPECT_THAT(tickwire_client_set_prediction(client.handle, nullptr), is_null);
    EXPECT_THAT(tickwire_connection_handle_message(tickwire_client_connection(client.handle), nullptr, 1, 0),
                is_null);
    EXPECT_THAT(tickwire_record_get_integer(client.avatar().record, "health", nullptr), is_null);
    EXPECT_THAT(tickwire_record_create(nullptr, &record), is_null);

    const tickwire_kind copy = *client.room().input;
    EXPECT_THAT(tickwire_record_create(&copy, &record),
                FailsWith(TICKWIRE_ERROR_ARGUMENT, "library has made"));
}

TEST_F(CMisuse, ACallbackCannotCallItsClient) {
    struct Context {
        tickwire_client client;
        tickwire_record scene_record;
        std::set<tickwire_result> results;
    } context{client.handle, client.avatar().record};
    predict_with(
        [](void* pointer, const tickwire_values*, const tickwire_values* input, const tickwire_step_info*) {
            Context& self = *static_cast<Context*>(pointer);
            self.results.insert({tickwire_client_destroy(self.client),
                                 tickwire_record_destroy(self.scene_record),
                                 tickwire_record_set_integer(input->record, "fire", 1)});
            return true;
        },
        &context);
    match.run_for(300ms);

    EXPECT_THAT(context.results,
                ElementsAre(TICKWIRE_ERROR_HANDLE, TICKWIRE_ERROR_REFUSED, TICKWIRE_ERROR_IN_CALLBACK));
    EXPECT_EQ(client.status().state, TICKWIRE_STATE_JOINED);
}

TEST(COptions, ThatAreWrongMakeNoClient) {
    const auto create_with = [](const auto& change) {
        tickwire_client_options options = options_for("runners");
        change(options);
        tickwire_client client{};
        return tickwire_client_create(&options, &client);
    };
    const auto names = [](const char* words) { return FailsWith(TICKWIRE_ERROR_ARGUMENT, words); };
    EXPECT_THAT(create_with([](auto& options) { options.smoothing.method = 6; }), names("method is 6"));
    EXPECT_THAT(create_with([](auto& options) { options.smoothing.quantile = 2; }), names("quantile"));
    EXPECT_THAT(create_with([](auto& options) { options.network.latency_us = INT64_MAX; }), names("latency"));
    EXPECT_THAT(create_with([](auto& options) { options.filter.count = -1; }), names("filter is -1"));
    EXPECT_THAT(create_with([](auto& options) { options.reconnect_for_us = -1; }), names("reconnect_for_us"));
}

TEST(CErrors, AreKeptForEachThread) {
    EXPECT_EQ(tickwire_check_version(TICKWIRE_ABI_VERSION), TICKWIRE_OK);
    const tickwire_result result = tickwire_check_version(99);
    std::jthread{[] {
        EXPECT_THAT(tickwire_client_leave({0}), FailsWith(TICKWIRE_ERROR_HANDLE, "zero"));
    }}.join();
    EXPECT_THAT(result, FailsWith(TICKWIRE_ERROR_VERSION, "version 99"));
}

}  // namespace
}  // namespace tickwire::testing
