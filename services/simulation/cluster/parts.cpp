#include "services/simulation/cluster/parts.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

Store::Key key_of_part(Store::Key key, std::size_t index) {
    if (index > 0) key.name += "." + std::to_string(index);
    return key;
}

struct PartReading {
    StoreClient& store;
    Store::Key key;
    std::size_t count = 0;
    std::size_t max_bytes = 0;
    Store::Done done;
    std::string joined;
};

void read_from(const std::shared_ptr<PartReading>& reading, std::size_t index) {
    reading->store.get(key_of_part(reading->key, index), [reading, index](Store::Result part, TimePoint now) {
        if (part.status != Store::Status::done) return reading->done(std::move(part), now);
        reading->joined += part.value;
        const bool is_intact = part.revision != 0 && reading->joined.size() <= reading->max_bytes;
        if (is_intact && index + 1 < reading->count) return read_from(reading, index + 1);
        reading->done({.status = is_intact ? Store::Status::done : Store::Status::conflict,
                       .value = std::move(reading->joined)},
                      now);
    });
}

}  // namespace

PartWriter::PartWriter(StoreClient& store, Store::Key key, std::size_t max_bytes, Store::MakeValue make_value)
    : store_(store),
      key_(std::move(key)),
      part_bytes_(std::max<std::size_t>(store.max_value_bytes(), 1)),
      count_((max_bytes + part_bytes_ - 1) / part_bytes_),
      value_(std::make_shared<Value>(Value{.make = std::move(make_value)})) {}

void PartWriter::write(Store::Done done, TimePoint now) {
    if (written_ == count_) return done({}, now);
    const auto make_part = [value = value_, start = written_ * part_bytes_, size = part_bytes_] {
        if (!value->bytes) value->bytes = value->make();
        return value->bytes->substr(std::min(start, value->bytes->size()), size);
    };
    store_.put(key_of_part(key_, written_), 0, make_part,
               [this, done = std::move(done)](Store::Result result, TimePoint then) {
                   // A conflict means that an earlier attempt, which seemed to fail, has stored the part.
                   if (result.status == Store::Status::failed) return done(std::move(result), then);
                   ++written_;
                   write(done, then);
               });
}

void read_parts(StoreClient& store, Store::Key key, std::size_t count, std::size_t max_bytes,
                Store::Done done) {
    read_from(std::make_shared<PartReading>(
                  PartReading{store, std::move(key), std::min(count, max_parts), max_bytes, std::move(done)}),
              0);
}

}  // namespace tickwire
