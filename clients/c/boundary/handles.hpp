#pragma once

#include "clients/c/boundary/errors.hpp"

#include <memory>
#include <mutex>

// A handle is a place in one table, and a generation. An object takes a place, and issues one handle, or a
// run of them with successive generations: one for each record of a scene. So it revokes them all at once.

namespace tickwire::capi {

/// What a handle stands for. A subclass has a `static constexpr const char* noun`, for messages.
class Object {
public:
    /// A callback runs with its client locked, so it may use only objects that never run callbacks or wait
    /// for a client.
    static constexpr bool serves_callbacks = false;

    Object() = default;
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    virtual ~Object() = default;

    /// Guards the object, and all that follows.
    [[nodiscard]] std::mutex& mutex() { return mutex_; }

    /// Needs `enter`.
    std::uint64_t issue_handle();
    void revoke_handles();
    /// How many handles were issued before this one, since the last revocation. Empty if it is stale.
    [[nodiscard]] std::optional<std::size_t> index_of(std::uint64_t handle) const;

    /// Gives the object a place in the table, which then shares it. There are 2^20 places.
    static void enter(const std::shared_ptr<Object>& object);
    /// Revokes the handles, and frees the place. The caller holds a share of the object.
    void leave();
    /// The object in the handle's place, if any. The handle may still be stale.
    [[nodiscard]] static std::shared_ptr<Object> find(std::uint64_t handle);

private:
    std::mutex mutex_;
    std::uint64_t place_ = 0;
    std::uint64_t first_generation_ = 0;
    std::uint64_t issued_ = 0;
};

/// Sole use of an object.
template <class T>
class Locked {
public:
    explicit Locked(std::shared_ptr<T> object) : object_(std::move(object)), lock_(object_->mutex()) {}

    T& operator*() const { return *object_; }
    T* operator->() const { return object_.get(); }

    /// Which of the object's handles it was reached by.
    std::size_t index = 0;

private:
    std::shared_ptr<T> object_;
    std::unique_lock<std::mutex> lock_;
};

/// Marks this thread as running the caller's code.
class CallbackScope {
public:
    CallbackScope();
    CallbackScope(const CallbackScope&) = delete;
    CallbackScope& operator=(const CallbackScope&) = delete;
    ~CallbackScope();
};

void refuse_in_callback();
[[noreturn]] void refuse_handle(std::uint64_t handle, const char* noun);

template <class T>
[[nodiscard]] Locked<T> lock(std::uint64_t handle) {
    if (!T::serves_callbacks) refuse_in_callback();
    std::shared_ptr<T> object = std::dynamic_pointer_cast<T>(Object::find(handle));
    if (!object) refuse_handle(handle, T::noun);
    Locked<T> locked{std::move(object)};
    const std::optional<std::size_t> index = locked->index_of(handle);
    if (!index) refuse_handle(handle, T::noun);
    locked.index = *index;
    return locked;
}

/// Makes an object that lasts until its `leave`, and returns its one handle.
template <class T, class... Arguments>
[[nodiscard]] std::uint64_t create(Arguments&&... arguments) {
    if (!T::serves_callbacks) refuse_in_callback();
    const auto object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    Object::enter(object);
    return Locked<T> {
        object
    } -> issue_handle();
}

}  // namespace tickwire::capi
