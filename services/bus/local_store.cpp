#include "services/bus/local_store.hpp"

#include <utility>

namespace tickwire {

void LocalStore::get(Key key, Done done) {
    answer(read(key), std::move(done));
}

void LocalStore::put(Key key, Revision expected, MakeValue make_value, Done done) {
    answer(write(key, expected, make_value()), std::move(done));
}

Store::Result LocalStore::read(const Key& key) const {
    const std::scoped_lock lock{contents_.mutex};
    const auto found = contents_.entries.find(key);
    if (found == contents_.entries.end()) return {};
    return {.revision = found->second.revision, .value = found->second.value};
}

Store::Result LocalStore::write(const Key& key, Revision expected, std::string value) {
    if (value.size() > max_value_bytes()) return {.status = Status::failed, .error = "the value is too long"};
    const std::scoped_lock lock{contents_.mutex};
    const auto found = contents_.entries.find(key);
    if (expected != (found == contents_.entries.end() ? 0 : found->second.revision))
        return {.status = Status::conflict};
    if (value.empty()) {
        contents_.entries.erase(key);
        return {};
    }
    contents_.entries[key] = {++contents_.last_revision, std::move(value)};
    return {.revision = contents_.last_revision};
}

void LocalStore::answer(Result result, Done done) const {
    defer_([result = std::move(result), done = std::move(done)](TimePoint now) mutable {
        done(std::move(result), now);
    });
}

}  // namespace tickwire
