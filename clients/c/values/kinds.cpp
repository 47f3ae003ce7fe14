#include "clients/c/values/kinds.hpp"

#include "clients/c/boundary/arguments.hpp"
#include "proto/model/detail.hpp"

#include <list>
#include <mutex>
#include <unordered_map>

namespace tickwire::capi {
namespace {

constexpr std::size_t max_described_properties = std::size_t{1} << 18;
/// More than a schema has, so only kinds of earlier schemas fill a cache.
constexpr std::size_t max_cached_kinds = 8 * limits::kinds;

/// Owns all that a `tickwire_kind` points to.
class KindDescription {
public:
    explicit KindDescription(Kind described) : kind(std::move(described)) {
        description = {.name = kind.name().c_str(),
                       .properties = describe_all(kind.properties(), ""),
                       .property_count = count_of(kind.properties()),
                       .number_count = static_cast<std::int32_t>(kind.number_count()),
                       .blob_count = static_cast<std::int32_t>(kind.blob_count()),
                       .is_predicted = kind.is_predicted()};
    }

    const Kind kind;
    tickwire_kind description{};

private:
    const tickwire_property* describe_all(const std::vector<Property>& properties,
                                          const std::string& prefix) {
        std::vector<tickwire_property>& described = properties_.emplace_back();
        for (const Property& property : properties)
            described.push_back(describe_one(property, *kind.find(prefix + property.name)));
        return described.data();
    }

    tickwire_property describe_one(const Property& property, const Kind::Slot& slot) {
        tickwire_property described{.name = property.name.c_str(),
                                    .type = static_cast<tickwire_type>(slot.list ? Type::list : slot.type),
                                    .max_length = static_cast<std::int32_t>(property.max_length),
                                    .precision = property.precision,
                                    .min = slot.list ? -unbounded : property.min,
                                    .max = slot.list ? unbounded : property.max,
                                    .stepped = property.stepped,
                                    .offset = static_cast<std::int32_t>(slot.offset),
                                    .path = slot.name.c_str()};
        if (slot.list || slot.has_items()) {
            described.item_kind = description_of(item_kind_of(slot));
            described.fields = &described.item_kind->properties[described.item_kind->property_count - 1];
            described.field_count = 1;
        } else if (slot.type == Type::structure) {
            described.fields = describe_all(property.fields, slot.name + ".");
            described.field_count = count_of(property.fields);
        } else if (slot.type == Type::enumeration) {
            std::vector<const char*>& names = enums_.emplace_back();
            for (const std::string& value : property.values) names.push_back(value.c_str());
            described.values = names.data();
            described.value_count = count_of(names);
        }
        return described;
    }

    std::list<std::vector<tickwire_property>> properties_;
    std::list<std::vector<const char*>> enums_;
};

struct KindTable {
    /// Describing a kind describes its items' kinds.
    std::recursive_mutex mutex;
    std::unordered_multimap<std::size_t, std::unique_ptr<KindDescription>> by_hash;
    std::unordered_map<const tickwire_kind*, const Kind*> by_address;
    std::size_t property_count = 0;
};

KindTable& kind_table() {
    static auto* const table = new KindTable;
    return *table;
}

std::size_t hash_of_names(const Kind& kind) {
    std::size_t hash = detail::hash_of(kind.name());
    for (const Kind::Slot& slot : kind.slots()) {
        hash = hash * 31 + detail::hash_of(slot.name);
        if (slot.inner) hash += hash_of_names(*slot.inner);
    }
    return hash;
}

/// The kind of an item has other limits than an equal kind that stands alone.
bool is_of_item(const Kind& kind) {
    return !kind.slots().empty() && kind.slots().front().is_nested;
}

}  // namespace

const tickwire_kind* description_of(const Kind& kind) {
    KindTable& table = kind_table();
    const std::size_t hash = hash_of_names(kind);
    const std::scoped_lock lock{table.mutex};
    for (auto [each, end] = table.by_hash.equal_range(hash); each != end; ++each) {
        const KindDescription& known = *each->second;
        if (known.kind == kind && is_of_item(known.kind) == is_of_item(kind)) return &known.description;
    }
    if (table.property_count >= max_described_properties)
        fail(TICKWIRE_ERROR_REFUSED, "the process has met too many different kinds");
    const KindDescription& added =
        *table.by_hash.emplace(hash, std::make_unique<KindDescription>(kind))->second;
    table.by_address.emplace(&added.description, &added.kind);
    table.property_count += 1 + kind.slots().size();
    return &added.description;
}

const Kind* find_kind(const tickwire_kind* description) {
    KindTable& table = kind_table();
    const std::scoped_lock lock{table.mutex};
    const auto found = table.by_address.find(description);
    return found == table.by_address.end() ? nullptr : found->second;
}

const Kind& kind_of(const tickwire_kind* description) {
    if (description == nullptr) refuse_null("the kind");
    const Kind* kind = find_kind(description);
    if (kind == nullptr) fail(TICKWIRE_ERROR_ARGUMENT, "the kind is not one that the library has made");
    return *kind;
}

Kind item_kind_of(const Kind::Slot& collection) {
    if (!collection.list) return *collection.inner;
    Property item{.name = "item", .type = collection.type, .min = collection.min, .max = collection.max};
    if (item.is_blob()) item.max_length = max_bytes(collection);
    return Kind{item};
}

const tickwire_kind* KindCache::operator()(const Kind& kind) {
    // Copies of a kind share their name's storage, which the cached copy keeps from being reused.
    for (const auto& [cached, description] : known_) {
        if (&cached.name() == &kind.name()) return description;
    }
    if (known_.size() == max_cached_kinds) known_.clear();
    return known_.emplace_back(kind, description_of(kind)).second;
}

KindList::KindList(std::span<const Kind> kinds) {
    for (const Kind& kind : kinds) add(kind);
}

tickwire_kinds KindList::lend() const {
    return {items_.data(), count_of(items_)};
}

}  // namespace tickwire::capi
