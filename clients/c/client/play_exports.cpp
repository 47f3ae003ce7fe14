// What a game does in each frame: it draws, steers and sends.

#include "clients/c/client/client.hpp"
#include "clients/c/scene/scene.hpp"
#include "clients/c/scene/smoothing.hpp"

namespace tickwire::capi {

extern "C" {

tickwire_result tickwire_client_sample(tickwire_client client, int64_t now_us, tickwire_scene* scene) {
    return guard([&] {
        const auto self = lock(client);
        auto& result = required(scene, "scene");
        const TimePoint now = self->sample_time(now_us);
        // The loan is not kept locked while sampling, since a callback may pass one of its stale handles.
        self->scene_loan.renew();
        self->prediction_error.clear();
        const Scene& drawn = self->linked.sample(now);
        result = lend_scene(*self->scene_loan.renew(), drawn);
        if (!self->prediction_error.empty()) result.prediction_error = self->prediction_error.c_str();
    });
}

tickwire_result tickwire_client_set_smoothing(tickwire_client client, const tickwire_smoothing* smoothing,
                                              const tickwire_kind_smoothing* kinds, int32_t kind_count) {
    return guard([&] {
        fail_if(TICKWIRE_ERROR_ARGUMENT,
                lock(client)->core().set_smoothing(from_c(required(smoothing, "smoothing")),
                                                   from_c(kinds, kind_count)));
    });
}

tickwire_result tickwire_client_set_camera(tickwire_client client, double x, double y) {
    return guard([&] { fail_if(TICKWIRE_ERROR_ARGUMENT, lock(client)->core().set_camera({x, y})); });
}

tickwire_result tickwire_client_set_input(tickwire_client client, tickwire_record input) {
    return guard([&] { fail_if(TICKWIRE_ERROR_REFUSED, lock(client)->core().set_input(copy_of(input))); });
}

tickwire_result tickwire_client_press(tickwire_client client, const char* path) {
    return guard(
        [&] { fail_if(TICKWIRE_ERROR_REFUSED, lock(client)->core().press(required_text(path, "path"))); });
}

tickwire_result tickwire_client_send(tickwire_client client, tickwire_record event) {
    return guard([&] { fail_if(TICKWIRE_ERROR_REFUSED, lock(client)->core().send(copy_of(event))); });
}

tickwire_result tickwire_client_request(tickwire_client client, tickwire_record args, int64_t timeout_us,
                                        int64_t now_us, uint32_t* request) {
    return guard([&] {
        const auto self = lock(client);
        auto& result = required(request, "request");
        require_within(timeout_us, 1, ClientCore::max_request_timeout.count(), "timeout_us");
        const RequestId id = std::max<RequestId>(self->last_request + 1, 1);
        fail_if(TICKWIRE_ERROR_REFUSED,
                self->core().request(id, copy_of(args), Duration{timeout_us}, time_of(now_us)));
        result = self->last_request = id;
    });
}

}  // extern "C"
}  // namespace tickwire::capi
