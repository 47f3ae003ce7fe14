#include "services/cli/link.hpp"

#include "services/bus/local_bus.hpp"

#include <boost/asio/post.hpp>

namespace tickwire {
namespace {

constexpr Duration flush_timeout = std::chrono::seconds{1};

class LocalLink final : public Link {
public:
    LocalLink(Executor executor, LocalStore::Contents& contents, AfterDelivery after_delivery)
        : executor_(std::move(executor)),
          after_delivery_(std::move(after_delivery)),
          bus_([this] { defer([this](TimePoint now) { bus_.deliver(now); }); }),
          store_(contents, std::bind_front(&LocalLink::defer, this)) {}

    Bus& bus() override { return bus_; }
    Store& store() override { return store_; }

    void flush() override {
        bus_.deliver(monotonic_now());
        after_delivery_();
    }

private:
    void defer(std::function<void(TimePoint)> delivery) {
        boost::asio::post(executor_, [this, deliver = std::move(delivery)] {
            deliver(monotonic_now());
            after_delivery_();
        });
    }

    Executor executor_;
    AfterDelivery after_delivery_;
    LocalBus bus_;
    LocalStore store_;
};

class RemoteLink final : public Link {
public:
    RemoteLink(const Executor& executor, const NatsOptions& options, Reporter& reporter,
               AfterDelivery after_delivery)
        : nats_(executor, options, std::move(after_delivery)) {
        reporter.watch(nats_);
    }

    Bus& bus() override { return nats_.bus(); }
    Store& store() override { return nats_.store(); }
    void flush() override { nats_.flush(flush_timeout); }

private:
    NatsLink nats_;
};

}  // namespace

std::unique_ptr<Link> link_locally(const Executor& executor, LocalStore::Contents& contents,
                                   Link::AfterDelivery after_delivery) {
    return std::make_unique<LocalLink>(executor, contents, std::move(after_delivery));
}

std::unique_ptr<Link> link_to_nats(const Executor& executor, const NatsOptions& options, Reporter& reporter,
                                   Link::AfterDelivery after_delivery) {
    return std::make_unique<RemoteLink>(executor, options, reporter, std::move(after_delivery));
}

}  // namespace tickwire
