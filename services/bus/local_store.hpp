#pragma once

#include "services/bus/store.hpp"

#include <map>
#include <mutex>

namespace tickwire {

/// The store within one process. Each thread has its own, and those that share their `Contents` are one.
class LocalStore final : public Store {
public:
    /// How long a value in `Bucket::rooms` lasts at least.
    static constexpr Duration retention = std::chrono::minutes{1};

    struct Contents {
        struct Entry {
            Revision revision = 0;
            std::string value;
            TimePoint written{};
        };

        std::mutex mutex;
        std::map<Key, Entry> entries;
        Revision last_revision = 0;
        TimePoint next_sweep{};
    };

    /// Arranges for an action to run soon on the store's thread.
    using Defer = std::function<void(std::function<void(TimePoint)>)>;

    /// The contents must outlive the store.
    LocalStore(Contents& contents, Defer defer) : contents_(contents), defer_(std::move(defer)) {}

    void get(Key key, Done done) override;
    void put(Key key, Revision expected, MakeValue make_value, Done done) override;
    [[nodiscard]] std::size_t max_value_bytes() const override { return std::size_t{64} * 1024 * 1024; }

private:
    Contents& contents_;
    Defer defer_;
};

}  // namespace tickwire
