// SimulatedLink as src/network.ts calls it.

#include "clients/core/netsim/simulated_link.hpp"
#include "clients/web/wasm/exports.hpp"
#include "clients/web/wasm/fields.hpp"

#include <memory>

namespace tickwire::web {

TICKWIRE_EXPORT(link_create)() {
    auto link = std::make_unique<SimulatedLink>();
    if (const auto error = link->set(input.read<NetworkConditions>())) return reply(error);
    return reply_created(link.release());
}

TICKWIRE_EXPORT(link_destroy)(SimulatedLink* link) {
    delete link;
    return nullptr;
}

TICKWIRE_EXPORT(link_set)(SimulatedLink* link) {
    return reply(link->set(input.read<NetworkConditions>()));
}

TICKWIRE_EXPORT(link_arrival_of)(SimulatedLink* link, double sent_ms) {
    return reply(link->arrival_of(at(sent_ms)));
}

}  // namespace tickwire::web
