#include "tests/support/virtual_bus.hpp"

namespace tickwire::testing {

void VirtualBus::Port::publish(std::string_view subject, std::string payload) {
    if (is_connected()) network_.publish(subject, payload);
}

void VirtualBus::publish(std::string_view subject, const std::string& payload) {
    if (payload.size() > max_payload_bytes || (loses && loses(subject, payload))) return;
    for (Port& port : ports_) {
        if (!port.is_connected() || happens(faults.loss)) continue;
        carry(port, subject, payload);
        if (happens(faults.repeats)) carry(port, subject, payload);
    }
}

void VirtualBus::deliver() {
    do {
        has_mail_ = false;
        for (Port& port : ports_) {
            if (!port.is_paused) port.inbox_.deliver(agenda_.now());
        }
    } while (has_mail_);
}

std::size_t VirtualBus::subscription_count() const {
    std::size_t count = 0;
    for (const Port& port : ports_) count += port.is_cut ? 0 : port.inbox_.subscription_count();
    return count;
}

Duration VirtualBus::draw_delay() {
    return Duration{static_cast<std::int64_t>(random_()) % (faults.delay.count() + 1)};
}

void VirtualBus::carry(Port& port, std::string_view subject, const std::string& payload) {
    if (faults.delay == Duration{}) {
        port.inbox_.publish(subject, payload);
        has_mail_ = true;
        return;
    }
    agenda_.at(agenda_.now() + draw_delay(),
               [&port, subject = std::string{subject}, payload] { port.inbox_.publish(subject, payload); });
}

}  // namespace tickwire::testing
