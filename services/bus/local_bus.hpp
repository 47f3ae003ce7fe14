#pragma once

#include "services/bus/bus.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>

namespace tickwire {

/// The bus within one thread: a queue that its owner empties with `deliver`.
class LocalBus final : public Bus {
public:
    /// Past this many undelivered bytes, further messages are dropped.
    static constexpr std::size_t max_queued_bytes = std::size_t{256} * 1024 * 1024;

    /// `wake` is called when a message enters the empty queue, and should arrange for `deliver` to run soon.
    explicit LocalBus(std::function<void()> wake = {}) : wake_(std::move(wake)) {}

    void publish(std::string_view subject, std::string payload) override;
    [[nodiscard]] std::unique_ptr<Subscription> subscribe(std::string subject, Handler handler) override;
    [[nodiscard]] std::size_t max_payload_bytes() const override { return std::size_t{8} * 1024 * 1024; }

    /// Delivers in order until the queue is empty, including what the handlers publish.
    void deliver(TimePoint now);
    /// Runs the subject's handlers at once, for a message that has waited in some other queue.
    void dispatch(std::string subject, std::string_view payload, TimePoint now);

    [[nodiscard]] std::size_t subscription_count() const { return handlers_.size(); }

private:
    class Entry;

    struct Message {
        std::string subject;
        std::string payload;
    };

    /// A subject, and the serial number of a subscription to it.
    using Key = std::pair<std::string, std::uint64_t>;

    std::function<void()> wake_;
    std::deque<Message> queue_;
    std::size_t queued_bytes_ = 0;
    std::map<Key, std::shared_ptr<Handler>> handlers_;
    std::uint64_t next_serial_ = 1;
};

}  // namespace tickwire
