#pragma once

#include <tickwire/time.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace tickwire {

/// The only link between gateways and simulations: messages published on named subjects.
class Bus {
public:
    /// Runs on the subscriber's thread, and never inside `publish`. It may end any subscription.
    using Handler = std::function<void(std::string_view payload, TimePoint now)>;

    /// Destroy it to unsubscribe. It must not outlive the bus.
    class Subscription {
    public:
        virtual ~Subscription() = default;
    };

    virtual ~Bus() = default;

    /// Never blocks. A message may be lost, duplicated or late, so a sender must resend or supersede whatever
    /// matters. The publisher's own subscriptions get the message too.
    virtual void publish(std::string_view subject, std::string payload) = 0;

    [[nodiscard]] virtual std::unique_ptr<Subscription> subscribe(std::string subject, Handler handler) = 0;

    /// A longer payload is dropped.
    [[nodiscard]] virtual std::size_t max_payload_bytes() const = 0;
};

}  // namespace tickwire
