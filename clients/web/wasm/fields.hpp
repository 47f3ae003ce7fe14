#pragma once

#include "clients/core/client_core.hpp"
#include "clients/web/wasm/tape.hpp"

/// The order in which each struct's members cross. The TypeScript that mirrors it is named above each group.
namespace tickwire::web {

// src/schema/schema.ts
template <>
inline constexpr auto fields<View> = std::tuple{&View::radius, &View::position, &View::z_up, &View::strict};
template <>
inline constexpr auto fields<RequestKind> = std::tuple{&RequestKind::args, &RequestKind::reply};
template <>
inline constexpr auto fields<Schema> = std::tuple{&Schema::entities, &Schema::room, &Schema::input,
                                                  &Schema::events,   &Schema::view, &Schema::requests};
template <>
inline constexpr auto fields<Rates> = std::tuple{&Rates::tick_rate, &Rates::send_every};
template <>
inline constexpr auto fields<RoomInfo> =
    std::tuple{&RoomInfo::name, &RoomInfo::schema, &RoomInfo::rates, &RoomInfo::player};

// src/scene/smoothing.ts
template <>
inline constexpr auto fields<Smoothing> = std::tuple{&Smoothing::method,
                                                     &Smoothing::delay,
                                                     &Smoothing::max_guess,
                                                     &Smoothing::speed_property,
                                                     &Smoothing::heading_property,
                                                     &Smoothing::z_up,
                                                     &Smoothing::min_diff,
                                                     &Smoothing::max_diff,
                                                     &Smoothing::wait_diff,
                                                     &Smoothing::catch_up_diff,
                                                     &Smoothing::catch_up_rate,
                                                     &Smoothing::max_slew,
                                                     &Smoothing::jitter_margin,
                                                     &Smoothing::rate,
                                                     &Smoothing::hurry_rate,
                                                     &Smoothing::hurry_above,
                                                     &Smoothing::queue_limit,
                                                     &Smoothing::close_enough,
                                                     &Smoothing::ease,
                                                     &Smoothing::blend,
                                                     &Smoothing::turn_blend,
                                                     &Smoothing::window,
                                                     &Smoothing::quantile,
                                                     &Smoothing::max_wait,
                                                     &Smoothing::lead,
                                                     &Smoothing::adapt_slew,
                                                     &Smoothing::snap};
template <>
inline constexpr auto fields<KindSmoothing> = std::tuple{&KindSmoothing::kind, &KindSmoothing::smoothing};
template <>
inline constexpr auto fields<SmoothingStats> =
    std::tuple{&SmoothingStats::delay,        &SmoothingStats::jitter,   &SmoothingStats::round_trip,
               &SmoothingStats::buffer_depth, &SmoothingStats::guessing, &SmoothingStats::stale};

// src/network.ts
template <>
inline constexpr auto fields<NetworkConditions> =
    std::tuple{&NetworkConditions::latency,     &NetworkConditions::jitter, &NetworkConditions::stall,
               &NetworkConditions::stall_every, &NetworkConditions::trace,  &NetworkConditions::seed};

// src/prediction.ts
template <>
inline constexpr auto fields<Prediction> = std::tuple{&Prediction::reconcile, &Prediction::ease};

// src/owned.ts
template <>
inline constexpr auto fields<UploadOptions> =
    std::tuple{&UploadOptions::threshold, &UploadOptions::send_interval, &UploadOptions::max_wait};

// src/options.ts
template <>
inline constexpr auto fields<JoinOption> = std::tuple{&JoinOption::name, &JoinOption::value};
template <>
inline constexpr auto fields<ClientOptions> =
    std::tuple{&ClientOptions::game,           &ClientOptions::room,
               &ClientOptions::spectator,      &ClientOptions::smoothing,
               &ClientOptions::kind_smoothing, &ClientOptions::network,
               &ClientOptions::join_options,   &ClientOptions::reconnect_for,
               &ClientOptions::batch_interval, &ClientOptions::token,
               &ClientOptions::seat,           &ClientOptions::rejoin,
               &ClientOptions::reservation,    &ClientOptions::create,
               &ClientOptions::unlisted,       &ClientOptions::open_to_quick_join,
               &ClientOptions::must_exist,     &ClientOptions::filter};

// src/wasm/core.ts
template <>
inline constexpr auto fields<Error> = std::tuple{&Error::message};
template <>
inline constexpr auto fields<Closure> = std::tuple{&Closure::code, &Closure::reason};
template <>
inline constexpr auto fields<ClientCore::Send> = std::tuple{&ClientCore::Send::bytes};
template <>
inline constexpr auto fields<ClientCore::Disconnect> = std::tuple{&ClientCore::Disconnect::closure};
template <>
inline constexpr auto fields<ClientStats> = std::tuple_cat(
    fields<SmoothingStats>,
    std::tuple{&ClientStats::snapshots, &ClientStats::snapshots_skipped, &ClientStats::keyframes_requested,
               &ClientStats::corrections, &ClientStats::resumes, &ClientStats::rollbacks,
               &ClientStats::restarts, &ClientStats::inputs_refused, &ClientStats::bytes_received,
               &ClientStats::rejoins});

// src/requests.ts
template <>
inline constexpr auto fields<RequestFailure> = std::tuple{&RequestFailure::code, &RequestFailure::message};

}  // namespace tickwire::web
