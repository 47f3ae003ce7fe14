#include "clients/c/scene/scene.hpp"
#include "clients/c/scene/smoothing.hpp"

#include <tickwire/interpolator.hpp>

namespace tickwire::capi {
namespace {

struct Standalone final : Object {
    static constexpr const char* noun = "interpolator";

    Standalone(const Schema& schema, const tickwire_interpolator_options& options)
        : room(schema.room),
          interpolator(schema, {options.tick_rate, options.send_every}, from_c(options.smoothing),
                       from_c(options.kind_smoothing, options.kind_smoothing_count)) {}

    Kind room;
    Interpolator interpolator;
    Loan<> scene;
};

Record record_from(const tickwire_values& values) {
    if (values.record.id != 0) return copy_of(values.record);
    Record record{kind_of(values.kind)};
    const std::span<double> numbers = record.numbers();
    if (!numbers.empty()) std::copy_n(&required(values.numbers, "numbers"), numbers.size(), numbers.begin());
    return record;
}

State state_from(const tickwire_state& given, const Kind& room) {
    const bool has_room = given.room.record.id != 0 || given.room.kind != nullptr;
    State state{.frame = given.frame, .room = has_room ? record_from(given.room) : Record{room}};
    const std::span entities = array_of(given.entities, given.entity_count, limits::entities, "entities");
    state.entities.reserve(entities.size());
    for (const tickwire_values& values : entities) {
        Record& entity = state.entities.emplace_back(values.id, Kind{}, values.teleports);
        entity = record_from(values);
    }
    return state;
}

}  // namespace

extern "C" {

tickwire_interpolator_options tickwire_interpolator_options_defaults() {
    return {.tick_rate = Rates{}.tick_rate,
            .send_every = Rates{}.send_every,
            .smoothing = tickwire_smoothing_defaults()};
}

tickwire_result tickwire_interpolator_create(const tickwire_interpolator_options* options,
                                             tickwire_interpolator* interpolator) {
    return guard([&] {
        const auto& given = required(options, "options");
        auto& result = required(interpolator, "interpolator");
        Schema schema;
        if (given.room != nullptr) schema.room = kind_of(given.room);
        for (const auto* kind :
             array_of(given.entities.items, given.entities.count, limits::kinds, "entities"))
            schema.entities.push_back(kind_of(kind));
        result = {create<Standalone>(schema, given)};
    });
}

tickwire_result tickwire_interpolator_destroy(tickwire_interpolator interpolator) {
    return guard([&] { lock<Standalone>(interpolator.id)->leave(); });
}

tickwire_result tickwire_interpolator_push(tickwire_interpolator interpolator, const tickwire_state* state,
                                           int64_t now_us) {
    return guard([&] {
        const auto self = lock<Standalone>(interpolator.id);
        const auto& given = required(state, "state");
        std::optional<Duration> round_trip;
        if (given.round_trip_us > 0) round_trip = Duration{given.round_trip_us};
        fail_if(TICKWIRE_ERROR_ARGUMENT,
                self->interpolator.push(state_from(given, self->room), time_of(now_us), round_trip));
    });
}

tickwire_result tickwire_interpolator_sample(tickwire_interpolator interpolator, int64_t now_us,
                                             tickwire_scene* scene) {
    return guard([&] {
        const auto self = lock<Standalone>(interpolator.id);
        auto& result = required(scene, "scene");
        const TimePoint now = time_of(now_us);
        const auto records = self->scene.renew();
        result = lend_scene(*records, self->interpolator.sample(now));
    });
}

tickwire_result tickwire_interpolator_set_smoothing(tickwire_interpolator interpolator,
                                                    const tickwire_smoothing* smoothing,
                                                    const tickwire_kind_smoothing* kinds,
                                                    int32_t kind_count) {
    return guard([&] {
        const auto self = lock<Standalone>(interpolator.id);
        fail_if(TICKWIRE_ERROR_ARGUMENT,
                self->interpolator.set_smoothing(from_c(required(smoothing, "smoothing")),
                                                 from_c(kinds, kind_count)));
    });
}

tickwire_result tickwire_interpolator_reset(tickwire_interpolator interpolator) {
    return guard([&] { lock<Standalone>(interpolator.id)->interpolator.reset(); });
}

tickwire_result tickwire_interpolator_get_stats(tickwire_interpolator interpolator,
                                                tickwire_smoothing_stats* stats) {
    return guard(
        [&] { required(stats, "stats") = to_c(lock<Standalone>(interpolator.id)->interpolator.stats()); });
}

}  // extern "C"
}  // namespace tickwire::capi
