#pragma once

#include "services/bus/local_bus.hpp"

#include <array>
#include <mutex>
#include <vector>

namespace tickwire {

/// One thread's end of a bus within the process. A message goes only to the threads that subscribe to its
/// subject, which share one copy, and each publisher's messages arrive in order.
class ThreadBus final : public Bus {
public:
    /// Past this many undelivered bytes, further messages for this thread are dropped.
    static constexpr std::size_t max_queued_bytes = std::size_t{64} * 1024 * 1024;

    /// Knows which threads subscribe to each subject. It must outlive its buses.
    class Hub {
        friend ThreadBus;

        /// A share of the subjects under its own lock, so that threads that publish on different subjects
        /// seldom contend.
        struct alignas(64) Stripe {
            std::mutex mutex;
            std::map<std::string, std::vector<ThreadBus*>, std::less<>> subscribers;
        };

        [[nodiscard]] Stripe& stripe_of(std::string_view subject);

        std::array<Stripe, 64> stripes_;
    };

    /// `wake` is called on the publisher's thread when a message enters the empty queue, and should arrange
    /// for `deliver` to run soon on this bus's thread.
    ThreadBus(Hub& hub, std::function<void()> wake) : hub_(hub), wake_(std::move(wake)) {}

    void publish(std::string_view subject, std::string payload) override;
    [[nodiscard]] std::unique_ptr<Subscription> subscribe(std::string subject, Handler handler) override;
    [[nodiscard]] std::size_t max_payload_bytes() const override { return handlers_.max_payload_bytes(); }

    /// Delivers the messages queued so far. Later messages cause another wake, so busy publishers cannot
    /// starve the thread.
    void deliver(TimePoint now);

    /// How many messages were dropped because this thread's queue was full.
    [[nodiscard]] std::uint64_t dropped() const;

private:
    class Entry;

    struct Message {
        std::string subject;
        std::string payload;
    };

    using Batch = std::vector<std::shared_ptr<const Message>>;

    void enqueue(const std::shared_ptr<const Message>& message);

    Hub& hub_;
    std::function<void()> wake_;
    LocalBus handlers_;
    std::map<std::string, std::size_t> subscriber_counts_;
    /// Swapped with the queue, so that both keep their capacity.
    Batch delivering_;

    mutable std::mutex mutex_;
    Batch queue_;
    std::size_t queued_bytes_ = 0;
    std::uint64_t dropped_ = 0;
};

}  // namespace tickwire
