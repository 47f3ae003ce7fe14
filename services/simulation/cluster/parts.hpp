#pragma once

#include "services/simulation/cluster/store_client.hpp"

#include <memory>
#include <optional>
#include <string>

// A value that may be too long for one key is cut into parts, stored under KEY, KEY.1, KEY.2 and so on. A
// part is never rewritten, so each such value needs a key that has not been used before.

namespace tickwire {

/// The most parts that a value may have.
inline constexpr std::size_t max_parts = 16'384;

/// Writes the parts of one value in order, and remembers how far it has come.
class PartWriter {
public:
    /// The value has at most `max_bytes`. It is made once, by the first request, and so maybe on another
    /// thread. The client must outlive this.
    PartWriter(StoreClient& store, Store::Key key, std::size_t max_bytes, Store::MakeValue make_value);
    PartWriter(const PartWriter&) = delete;
    PartWriter& operator=(const PartWriter&) = delete;

    /// Writes the parts that are not stored yet, and stops at the first failure. The writer must live until
    /// `done` is called, or the client is destroyed.
    void write(Store::Done done, TimePoint now);

    [[nodiscard]] std::size_t count() const { return count_; }

private:
    struct Value {
        Store::MakeValue make;
        std::optional<std::string> bytes;
    };

    StoreClient& store_;
    Store::Key key_;
    std::size_t part_bytes_;
    std::size_t count_;
    std::size_t written_ = 0;
    /// Shared with the request in flight, which alone touches it.
    std::shared_ptr<Value> value_;
};

/// Reads `count` parts, at least one, and joins them. If a part is missing or the parts exceed `max_bytes`,
/// the status is `conflict`, and the value has the parts up to there.
void read_parts(StoreClient& store, Store::Key key, std::size_t count, std::size_t max_bytes,
                Store::Done done);

}  // namespace tickwire
