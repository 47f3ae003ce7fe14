#include "services/bus/thread_bus.hpp"

namespace tickwire {
namespace {

/// Added to each message's size, so that the bound also limits empty messages.
constexpr std::size_t message_overhead_bytes = 128;

}  // namespace

/// The hub lists a bus under a subject for as long as the bus has any entry for it.
class ThreadBus::Entry final : public Subscription {
public:
    Entry(ThreadBus& bus, std::string subject, Handler handler)
        : bus_(bus),
          subject_(std::move(subject)),
          local_(bus.handlers_.subscribe(subject_, std::move(handler))) {
        if (++bus_.subscriber_counts_[subject_] > 1) return;
        Hub::Stripe& stripe = bus_.hub_.stripe_of(subject_);
        const std::scoped_lock lock{stripe.mutex};
        stripe.subscribers[subject_].push_back(&bus_);
    }

    ~Entry() override {
        if (--bus_.subscriber_counts_[subject_] > 0) return;
        bus_.subscriber_counts_.erase(subject_);
        Hub::Stripe& stripe = bus_.hub_.stripe_of(subject_);
        const std::scoped_lock lock{stripe.mutex};
        const auto listed = stripe.subscribers.find(subject_);
        std::erase(listed->second, &bus_);
        if (listed->second.empty()) stripe.subscribers.erase(listed);
    }

private:
    ThreadBus& bus_;
    std::string subject_;
    std::unique_ptr<Subscription> local_;
};

ThreadBus::Hub::Stripe& ThreadBus::Hub::stripe_of(std::string_view subject) {
    return stripes_[std::hash<std::string_view>{}(subject) % stripes_.size()];
}

void ThreadBus::publish(std::string_view subject, std::string payload) {
    if (payload.size() > max_payload_bytes()) return;
    const auto message = std::make_shared<const Message>(Message{std::string{subject}, std::move(payload)});
    Hub::Stripe& stripe = hub_.stripe_of(subject);
    // While the lock is held, no listed bus can unsubscribe, and so none can be destroyed.
    const std::scoped_lock lock{stripe.mutex};
    const auto listed = stripe.subscribers.find(subject);
    if (listed == stripe.subscribers.end()) return;
    for (ThreadBus* bus : listed->second) bus->enqueue(message);
}

std::unique_ptr<Bus::Subscription> ThreadBus::subscribe(std::string subject, Handler handler) {
    return std::make_unique<Entry>(*this, std::move(subject), std::move(handler));
}

void ThreadBus::deliver(TimePoint now) {
    {
        const std::scoped_lock lock{mutex_};
        delivering_.swap(queue_);
        queued_bytes_ = 0;
    }
    for (const auto& message : delivering_) handlers_.dispatch(message->subject, message->payload, now);
    delivering_.clear();
}

std::uint64_t ThreadBus::dropped() const {
    const std::scoped_lock lock{mutex_};
    return dropped_;
}

void ThreadBus::enqueue(const std::shared_ptr<const Message>& message) {
    const std::size_t bytes = message->subject.size() + message->payload.size() + message_overhead_bytes;
    std::unique_lock lock{mutex_};
    if (queued_bytes_ + bytes > max_queued_bytes) {
        ++dropped_;
        return;
    }
    queued_bytes_ += bytes;
    queue_.push_back(message);
    if (queue_.size() > 1) return;
    lock.unlock();
    wake_();
}

}  // namespace tickwire
