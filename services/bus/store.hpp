#pragma once

#include <tickwire/time.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

/// A key-value store that outlives a simulation. A value is replaced only by compare-and-swap.
class Store {
public:
    /// Rises with each write to any key of a bucket. 0 stands for a key that is not there.
    using Revision = std::uint64_t;

    enum class Bucket {
        /// Leases with their checkpoints. A value expires if it is not rewritten. See `retention`.
        rooms,
        /// Checkpoints that could not be restored. They stay until an operator removes them.
        unreadable,
        /// The saves of persistent rooms. They never expire.
        saves,
    };

    struct Key {
        Bucket bucket = Bucket::rooms;
        /// Names that pass `is_valid_name`, joined by dots. A queue's ledger is GAME.queue=NAME.
        std::string name;

        friend auto operator<=>(const Key&, const Key&) = default;
    };

    enum class Status {
        done,
        /// The key's revision was not the expected one, and nothing was written.
        conflict,
        /// An error or a time-out. A write may still have been applied, or may be applied later.
        failed,
    };

    struct Result {
        Status status = Status::done;
        Revision revision = 0;
        /// What `get` found.
        std::string value;
        /// Set when the status is `failed`.
        std::string error;
        /// The failure will not pass by itself, as with a full disk. Nothing was written.
        bool is_lasting = false;
        /// `get` has found a value that was written before this process took sole charge of the store.
        bool is_inherited = false;
        /// What `list` found, in no fixed order.
        std::vector<std::string> names;
    };

    /// Runs exactly once, and within a few seconds unless the store is busy with earlier requests. It runs on
    /// the caller's thread but never inside the call.
    using Done = std::function<void(Result, TimePoint now)>;
    /// May run on another thread, so that the caller's thread does not pay for serializing a large value.
    using MakeValue = std::function<std::string()>;

    virtual ~Store() = default;

    virtual void get(Key key, Done done) = 0;
    /// The value may be empty. The caller bounds how many requests are in flight.
    virtual void put(Key key, Revision expected, MakeValue make_value, Done done) = 0;
    /// Removes the key, if its revision is below `before`.
    virtual void erase(Key key, Revision before, Done done) = 0;
    /// Removes the keys that begin with the parent's name and a dot, and whose revision is below `before`.
    virtual void erase_under(Key parent, Revision before, Done done) = 0;
    /// Finds the names of all the bucket's keys. For tools: its cost grows with the bucket.
    virtual void list(Bucket bucket, Done done) = 0;

    /// Back-pressure, for a write that can wait. If the store has all the requests that it can serve, this
    /// returns true, and calls `turn` once there is room for one more. Turns come in order, as `Done` does.
    [[nodiscard]] virtual bool wait_if_backlogged(const std::function<void(TimePoint)>& /*turn*/) {
        return false;
    }

    /// Why writes are failing. Empty again soon after they would succeed, even if nobody tries one.
    [[nodiscard]] virtual std::optional<std::string> why_unwritable() const { return std::nullopt; }
    /// How many keys `Bucket::saves` held, at most a few seconds ago.
    [[nodiscard]] virtual std::size_t save_count() const = 0;
    /// A longer value fails.
    [[nodiscard]] virtual std::size_t max_value_bytes() const = 0;
    /// How long a value in `Bucket::rooms` lasts at least.
    [[nodiscard]] virtual Duration retention() const = 0;
    /// Changes within a few seconds when `Bucket::rooms` has been lost and made anew.
    [[nodiscard]] virtual std::uint64_t incarnation() const = 0;
};

/// What operators know the bucket as.
[[nodiscard]] constexpr std::string_view bucket_name(Store::Bucket bucket) {
    constexpr std::array names{"tickwire-rooms", "tickwire-unreadable", "tickwire-saves"};
    return names.at(static_cast<std::size_t>(bucket));
}

}  // namespace tickwire
