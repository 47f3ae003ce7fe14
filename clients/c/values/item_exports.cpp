// Lists and maps. A blob holds a plain list's items as they are, and any other's encoded.

#include "clients/c/values/records.hpp"
#include "proto/model/detail.hpp"
#include "proto/model/values/item.hpp"
#include "proto/model/values/value_check.hpp"

namespace tickwire::capi {
namespace {

using Integers = std::vector<std::int64_t>;

/// One list or map of a record.
class Collection {
public:
    Collection(tickwire_record record, const char* path)
        : access_(record),
          slot_(access_.slot(
              path, [](const Kind::Slot& each) { return each.list || each.has_items(); },
              "a list or a map")) {}

    [[nodiscard]] std::size_t size() const { return length_of(blob()); }
    [[nodiscard]] bool is_map() const { return slot_.type == Type::map; }

    [[noreturn]] void refuse(tickwire_result result, const std::string& cause) const {
        fail(result, describe(access_.read().kind(), slot_.name) + " " + cause);
    }

    /// Fails unless there are `count` items from `index` on.
    [[nodiscard]] std::size_t checked(std::int32_t index, std::int32_t count = 1) const {
        require_within(count, 0, limits::longest_list, "count");
        if (index >= 0 && std::cmp_less_equal(std::int64_t{index} + count, size()))
            return static_cast<std::size_t>(index);
        const std::int64_t missing = index < 0 ? index : std::max<std::int64_t>(index, std::ssize(*this));
        refuse(TICKWIRE_ERROR_ARGUMENT,
               "has " + std::to_string(size()) + " items, and none at index " + std::to_string(missing));
    }

    [[nodiscard]] detail::KeyPlace find(std::string_view key) const {
        if (!is_map()) refuse(TICKWIRE_ERROR_TYPE, "is not a map");
        return detail::find_key(slot_, blob(), key);
    }

    [[nodiscard]] Record get(std::size_t index) const {
        Record item{item_kind()};
        if (const auto* integers = std::get_if<Integers>(&blob())) {
            item.numbers()[0] = static_cast<double>((*integers)[index]);
        } else if (const std::string& bytes = std::get<detail::Strings>(blob())[index]; slot_.list) {
            item.blobs()[0] = bytes;
        } else if (!decode_item(bytes, item.numbers(), item.blobs())) {
            refuse(TICKWIRE_ERROR_INTERNAL, "has a malformed item");
        }
        return item;
    }

    void require_item(const Record& item) const {
        if (!item.is(item_kind())) refuse(TICKWIRE_ERROR_TYPE, "has items of another kind: see item_kind");
    }

    /// Replaces `removed` items from `index` on with `item`, unless that is null.
    void splice(std::size_t index, std::size_t removed, const Record* item) const {
        if (item != nullptr && size() - removed >= max_items(slot_))
            refuse(TICKWIRE_ERROR_REFUSED,
                   "is full: the limit is " + std::to_string(max_items(slot_)) + " items");
        Blob& target = access_.write().blobs()[slot_.offset];
        if (auto* integers = std::get_if<Integers>(&target)) {
            replace(*integers, index, removed,
                    item ? std::optional{detail::saturate<std::int64_t>(item->numbers()[0])} : std::nullopt);
        } else {
            replace(std::get<detail::Strings>(target), index, removed,
                    item ? std::optional{encode(*item)} : std::nullopt);
        }
        access_.entry().refresh_blobs();
    }

private:
    [[nodiscard]] const Blob& blob() const { return access_.read().blobs()[slot_.offset]; }

    /// The described one, so that all items share a layout, and compare quickly.
    [[nodiscard]] const Kind& item_kind() const {
        return kind_of(tickwire_kind_find(access_.entry().values.kind, slot_.name.c_str())->item_kind);
    }

    [[nodiscard]] std::string encode(const Record& item) const {
        return slot_.list ? std::get<std::string>(item.blobs()[0])
                          : encode_item(item.numbers(), item.blobs());
    }

    template <class Item>
    static void replace(std::vector<Item>& items, std::size_t index, std::size_t removed,
                        std::optional<Item> added) {
        const auto place = items.begin() + static_cast<std::ptrdiff_t>(index);
        if (!added) {
            items.erase(place, place + static_cast<std::ptrdiff_t>(removed));
        } else if (removed == 0) {
            items.insert(place, *std::move(added));
        } else {
            *place = *std::move(added);
        }
    }

    RecordAccess access_;
    const Kind::Slot& slot_;
};

}  // namespace

extern "C" {

tickwire_result tickwire_record_count_items(tickwire_record record, const char* path, int32_t* count) {
    return guard([&] { required(count, "count") = count_of(Collection{record, path}); });
}

tickwire_result tickwire_record_get_item(tickwire_record record, const char* path, int32_t index,
                                         tickwire_record item) {
    return guard([&] {
        Record found = [&] {
            const Collection items{record, path};
            return items.get(items.checked(index));
        }();
        RecordAccess{item}.own().assign(std::move(found));
    });
}

tickwire_result tickwire_record_set_item(tickwire_record record, const char* path, int32_t index,
                                         tickwire_record item) {
    return guard([&] {
        const Record given = copy_of(item);
        const Collection items{record, path};
        if (items.is_map()) items.refuse(TICKWIRE_ERROR_TYPE, "is a map: use tickwire_record_add_item");
        items.require_item(given);
        items.splice(items.checked(index), 1, &given);
    });
}

tickwire_result tickwire_record_add_item(tickwire_record record, const char* path, tickwire_record item) {
    return guard([&] {
        const Record given = copy_of(item);
        const Collection items{record, path};
        items.require_item(given);
        const detail::KeyPlace place =
            items.is_map() ? items.find(given.get(detail::key_field)) : detail::KeyPlace{items.size()};
        items.splice(place.index, place.is_found ? 1 : 0, &given);
    });
}

tickwire_result tickwire_record_erase_items(tickwire_record record, const char* path, int32_t index,
                                            int32_t count) {
    return guard([&] {
        const Collection items{record, path};
        items.splice(items.checked(index, count), static_cast<std::size_t>(count), nullptr);
    });
}

tickwire_result tickwire_record_find_key(tickwire_record record, const char* path, const char* key,
                                         int32_t size, int32_t* index) {
    return guard([&] {
        const detail::KeyPlace place = Collection{record, path}.find(sized_text(key, size, "key"));
        required(index, "index") = place.is_found ? static_cast<std::int32_t>(place.index) : -1;
    });
}

}  // extern "C"
}  // namespace tickwire::capi
