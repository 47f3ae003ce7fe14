#include "clients/c/client/options.hpp"

#include "clients/c/boundary/arguments.hpp"
#include "clients/c/scene/smoothing.hpp"

#include <tickwire/limits.hpp>

namespace tickwire::capi {

std::vector<JoinOption> from_c(tickwire_options options, std::size_t most, const char* name) {
    std::vector<JoinOption> all;
    for (const tickwire_option& option : array_of(options.items, options.count, most, name))
        all.push_back({text_or_empty(option.name), text_or_empty(option.value)});
    return all;
}

NetworkConditions from_c(const tickwire_network& network) {
    return {.latency = Duration{network.latency_us},
            .jitter = Duration{network.jitter_us},
            .stall = Duration{network.stall_us},
            .stall_every = Duration{network.stall_every_us},
            .trace = network.trace == nullptr ? std::nullopt : std::optional<std::string>{network.trace},
            .seed = network.seed};
}

ClientOptions from_c(const tickwire_client_options& options) {
    std::vector<JoinOption> create = from_c(options.create_options, limits::room_options, "create_options");
    const bool creates = options.create || !create.empty();
    return {.game = text_or_empty(options.game),
            .room = text_or_empty(options.room),
            .spectator = options.spectator,
            .smoothing = from_c(options.smoothing),
            .kind_smoothing = from_c(options.kind_smoothing, options.kind_smoothing_count),
            .network = from_c(options.network),
            .join_options = from_c(options.join_options, limits::join_options, "join_options"),
            .reconnect_for = duration_of(options.reconnect_for_us, Duration::max(), "reconnect_for_us"),
            .batch_interval = duration_of(options.batch_interval_us, Duration::max(), "batch_interval_us"),
            .token = text_or_empty(options.token),
            .seat = text_or_empty(options.seat),
            .rejoin = options.rejoin,
            .reservation = text_or_empty(options.reservation),
            .create = creates ? std::optional{std::move(create)} : std::nullopt,
            .unlisted = options.unlisted,
            .open_to_quick_join = options.open_to_quick_join,
            .must_exist = options.must_exist,
            .filter = from_c(options.filter, limits::metadata, "filter")};
}

extern "C" {

tickwire_network tickwire_network_defaults() {
    const NetworkConditions defaults;
    return {.stall_every_us = defaults.stall_every.count(), .seed = defaults.seed};
}

tickwire_client_options tickwire_client_options_defaults() {
    const ClientOptions defaults;
    return {.reconnect_for_us = defaults.reconnect_for.count(),
            .batch_interval_us = defaults.batch_interval.count(),
            .network = tickwire_network_defaults(),
            .smoothing = tickwire_smoothing_defaults()};
}

}  // extern "C"
}  // namespace tickwire::capi
