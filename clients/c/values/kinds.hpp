#pragma once

#include <tickwire/tickwire.h>
#include <tickwire/schema.hpp>

#include <vector>

// The process has one description of each kind that it has met, and never drops it. So a caller may keep a
// `tickwire_kind*` for good, and compare kinds by their addresses.

namespace tickwire::capi {

/// The kind has passed its `check`. Fails once the descriptions hold 2^18 properties.
[[nodiscard]] const tickwire_kind* description_of(const Kind& kind);

/// Null if the library did not make the description, which is then not read.
[[nodiscard]] const Kind* find_kind(const tickwire_kind* description);
/// The same, but it fails instead.
[[nodiscard]] const Kind& kind_of(const tickwire_kind* description);

/// The kind of a record that holds one item of a list or map. Callers see a plain list as any other list.
[[nodiscard]] Kind item_kind_of(const Kind::Slot& collection);

/// Spares each entity of each scene a search among all kinds.
class KindCache {
public:
    [[nodiscard]] const tickwire_kind* operator()(const Kind& kind);

private:
    std::vector<std::pair<Kind, const tickwire_kind*>> known_;
};

/// Owns the array of a `tickwire_kinds`.
class KindList {
public:
    KindList() = default;
    explicit KindList(std::span<const Kind> kinds);

    void add(const Kind& kind) { items_.push_back(description_of(kind)); }
    [[nodiscard]] tickwire_kinds lend() const;

private:
    std::vector<const tickwire_kind*> items_;
};

}  // namespace tickwire::capi
