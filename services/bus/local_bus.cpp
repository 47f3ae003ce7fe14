#include "services/bus/local_bus.hpp"

namespace tickwire {

class LocalBus::Entry final : public Subscription {
public:
    Entry(LocalBus& bus, Key key) : bus_(bus), key_(std::move(key)) {}
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() override { bus_.handlers_.erase(key_); }

private:
    LocalBus& bus_;
    Key key_;
};

void LocalBus::publish(std::string_view subject, std::string payload) {
    if (payload.size() > max_payload_bytes() || queued_bytes_ + payload.size() > max_queued_bytes) return;
    queued_bytes_ += payload.size();
    queue_.push_back({std::string{subject}, std::move(payload)});
    if (queue_.size() == 1 && wake_) wake_();
}

std::unique_ptr<Bus::Subscription> LocalBus::subscribe(std::string subject, Handler handler) {
    Key key{std::move(subject), next_serial_++};
    handlers_.emplace(key, std::make_shared<Handler>(std::move(handler)));
    return std::make_unique<Entry>(*this, std::move(key));
}

void LocalBus::deliver(TimePoint now) {
    for (; !queue_.empty(); queue_.pop_front()) {
        Message& message = queue_.front();
        dispatch(std::move(message.subject), message.payload, now);
        queued_bytes_ -= message.payload.size();
    }
}

void LocalBus::dispatch(std::string subject, std::string_view payload, TimePoint now) {
    // A handler may end any subscription, including its own. So each handler is kept alive while it runs, and
    // the next is looked up again.
    Key last{std::move(subject), 0};
    for (auto next = handlers_.upper_bound(last); next != handlers_.end() && next->first.first == last.first;
         next = handlers_.upper_bound(last)) {
        last.second = next->first.second;
        const std::shared_ptr<Handler> handler = next->second;
        (*handler)(payload, now);
    }
}

}  // namespace tickwire
