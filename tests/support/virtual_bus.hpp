#pragma once

#include "services/bus/local_bus.hpp"
#include "tests/support/agenda.hpp"

#include <list>
#include <random>

namespace tickwire::testing {

/// A bus between virtual processes, which loses, repeats and delays messages as it is told to.
class VirtualBus {
public:
    /// Each is drawn anew for every message and receiver.
    struct Faults {
        double loss = 0;
        double repeats = 0;
        /// Up to this long, so that messages overtake each other.
        Duration delay{};
    };

    /// One process's connection.
    class Port final : public Bus {
    public:
        explicit Port(VirtualBus& network) : network_(network) {}

        void publish(std::string_view subject, std::string payload) override;
        std::unique_ptr<Subscription> subscribe(std::string subject, Handler handler) override {
            return inbox_.subscribe(std::move(subject), std::move(handler));
        }
        [[nodiscard]] std::size_t max_payload_bytes() const override { return network_.max_payload_bytes; }

        [[nodiscard]] bool is_connected() const { return !is_cut && !network_.is_down; }

        bool is_cut = false;
        /// What arrives waits, as for a process that has been stopped.
        bool is_paused = false;

    private:
        friend VirtualBus;

        VirtualBus& network_;
        LocalBus inbox_;
    };

    VirtualBus(Agenda& agenda, std::uint32_t seed) : agenda_(agenda), random_(seed) {}

    [[nodiscard]] Port& connect() { return ports_.emplace_back(*this); }
    void publish(std::string_view subject, const std::string& payload);
    /// Until nothing is left that is due.
    void deliver();
    [[nodiscard]] std::size_t subscription_count() const;

    // For requests to the store, which travel the same way.
    [[nodiscard]] bool fails_request(const Port& port) {
        return !port.is_connected() || happens(faults.loss);
    }
    [[nodiscard]] Duration draw_delay();

    Faults faults;
    bool is_down = false;
    /// As NATS has it by default.
    std::size_t max_payload_bytes = std::size_t{1024} * 1024;
    /// Sees each message, and may have it lost.
    std::function<bool(std::string_view subject, const std::string& payload)> loses;

private:
    void carry(Port& port, std::string_view subject, const std::string& payload);
    [[nodiscard]] bool happens(double chance) { return std::bernoulli_distribution{chance}(random_); }

    Agenda& agenda_;
    std::mt19937 random_;
    std::list<Port> ports_;
    bool has_mail_ = false;
};

}  // namespace tickwire::testing
