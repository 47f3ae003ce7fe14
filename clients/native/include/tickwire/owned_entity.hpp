#pragma once

#include <tickwire/state.hpp>

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace tickwire {

/// An entity that this player has spawned in the game `free`. Copies stand for the same entity. It may be
/// used from any thread, and counts as despawned once its `Client` is gone.
class OwnedEntity {
public:
    /// Changes the properties that `changes` has, at once in this client's scene and soon for everyone.
    /// Numbers are clamped to their ranges. Refused if a property is unknown or unfit, or after `despawn`.
    [[nodiscard]] std::optional<Error> set(const Record& changes);

    template <class T>
    [[nodiscard]] std::optional<Error> set(const Field<T>& field, const std::type_identity_t<T>& value) {
        Record changes{Kind{field}};
        changes.set(field, value);
        return set(changes);
    }

    /// As last set, or as the server has corrected them: work out the next position from this one. Asking
    /// after `despawn` is a `misuse`.
    [[nodiscard]] Record values() const;

    /// In the scene. It is 0 until the entity has first been drawn, and after `despawn`.
    [[nodiscard]] EntityId id() const;

    /// Does nothing the second time.
    void despawn();

private:
    friend class Client;
    struct Impl;

    explicit OwnedEntity(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}

    std::shared_ptr<Impl> impl_;
};

}  // namespace tickwire
