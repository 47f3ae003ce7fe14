#pragma once

#include "services/bus/local_store.hpp"
#include "services/bus/nats/nats_link.hpp"
#include "services/bus/thread_bus.hpp"
#include "services/runtime/reporter.hpp"

#include <memory>

namespace tickwire {

/// The bus and the store of one event loop, wherever they lead.
class BusLink {
public:
    /// Runs on the loop after the bus's handlers and the store's callbacks.
    using AfterDelivery = std::function<void()>;

    virtual ~BusLink() = default;

    [[nodiscard]] virtual Bus& bus() = 0;
    [[nodiscard]] virtual Store& store() = 0;
    /// Sees what has been published on its way, within a bounded time.
    virtual void flush() = 0;
};

/// Leads nowhere but to the same thread. The contents must outlive it.
[[nodiscard]] std::unique_ptr<BusLink> link_locally(const Executor& executor, LocalStore::Contents& contents,
                                                    BusLink::AfterDelivery after_delivery);

/// Leads to every thread with the same hub and contents, which must outlive it. The reporter is told of
/// losses.
[[nodiscard]] std::unique_ptr<BusLink> link_to_threads(const Executor& executor, ThreadBus::Hub& hub,
                                                       LocalStore::Contents& contents, Reporter& reporter,
                                                       BusLink::AfterDelivery after_delivery);

/// The reporter is told of the connection. Throws std::runtime_error for options that cannot work.
[[nodiscard]] std::unique_ptr<BusLink> link_to_nats(const Executor& executor, const NatsOptions& options,
                                                    Reporter& reporter,
                                                    BusLink::AfterDelivery after_delivery);

}  // namespace tickwire
