#include "clients/c/boundary/handles.hpp"

#include <utility>
#include <vector>

namespace tickwire::capi {
namespace {

/// The other 44 bits are the generation. A scene of 1,000 entities at 60 Hz takes nine years to wrap it.
constexpr unsigned place_bits = 20;
constexpr std::uint64_t place_count = std::uint64_t{1} << place_bits;
constexpr std::uint64_t generation_mask = ~std::uint64_t{0} >> place_bits;

struct HandleTable {
    struct Place {
        std::shared_ptr<Object> object;
        std::uint64_t next_generation = 1;
    };

    std::mutex mutex;
    /// The first stays empty, so that no handle is zero.
    std::vector<Place> places = std::vector<Place>(1);
    std::vector<std::uint64_t> free;
};

HandleTable& handle_table() {
    // Never destroyed, since a runtime's finalizers may call the library while the process exits.
    static auto* const table = new HandleTable;
    return *table;
}

thread_local bool is_in_callback = false;

}  // namespace

std::uint64_t Object::issue_handle() {
    return (first_generation_ + issued_++) << place_bits | place_;
}

void Object::revoke_handles() {
    first_generation_ += std::exchange(issued_, 0);
}

std::optional<std::size_t> Object::index_of(std::uint64_t handle) const {
    const std::uint64_t index = ((handle >> place_bits) - first_generation_) & generation_mask;
    return index < issued_ ? std::optional{static_cast<std::size_t>(index)} : std::nullopt;
}

void Object::enter(const std::shared_ptr<Object>& object) {
    HandleTable& table = handle_table();
    const std::scoped_lock lock{table.mutex};
    if (table.free.empty()) {
        if (table.places.size() == place_count)
            fail(TICKWIRE_ERROR_REFUSED, "a million handles are in use: destroy those that are not needed");
        table.places.emplace_back();
        // So that `leave` cannot fail.
        table.free.reserve(table.places.capacity());
        table.free.push_back(table.places.size() - 1);
    }
    object->place_ = table.free.back();
    table.free.pop_back();
    object->first_generation_ = table.places[object->place_].next_generation;
    table.places[object->place_].object = object;
}

void Object::leave() {
    revoke_handles();
    HandleTable& table = handle_table();
    const std::scoped_lock lock{table.mutex};
    table.places[place_] = {nullptr, first_generation_};
    table.free.push_back(place_);
}

std::shared_ptr<Object> Object::find(std::uint64_t handle) {
    HandleTable& table = handle_table();
    const std::uint64_t place = handle % place_count;
    const std::scoped_lock lock{table.mutex};
    return place < table.places.size() ? table.places[place].object : nullptr;
}

CallbackScope::CallbackScope() {
    is_in_callback = true;
}

CallbackScope::~CallbackScope() {
    is_in_callback = false;
}

void refuse_in_callback() {
    if (!is_in_callback) return;
    fail(TICKWIRE_ERROR_IN_CALLBACK, "a callback may call only the functions of kinds, records and worlds");
}

void refuse_handle(std::uint64_t handle, const char* noun) {
    const char* cause = handle == 0 ? " is zero" : " has been destroyed, has expired, or is of another type";
    fail(TICKWIRE_ERROR_HANDLE, std::string{"the handle of the "} + noun + cause);
}

}  // namespace tickwire::capi
