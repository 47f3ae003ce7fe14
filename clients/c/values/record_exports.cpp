// Records and their single values. The setters check each value, so every record passes `check`.

#include "clients/c/values/records.hpp"
#include "proto/model/detail.hpp"
#include "proto/model/values/value_check.hpp"

#include <cmath>

namespace tickwire::capi {
namespace {

const Kind::Slot& numbers_slot(const RecordAccess& record, const char* path, std::int32_t count) {
    const Kind::Slot& slot = record.slot(
        path, [](const Kind::Slot& each) { return each.is_continuous(); },
        "a scalar, a vector, an angle or a quaternion");
    if (std::cmp_not_equal(count, slot.width())) {
        fail(TICKWIRE_ERROR_TYPE, describe(record.read().kind(), path) + " has a count of " +
                                      std::to_string(slot.width()) + ", not " + std::to_string(count));
    }
    return slot;
}

const Kind::Slot& integer_slot(const RecordAccess& record, const char* path) {
    return record.slot(
        path, [](const Kind::Slot& each) { return !each.is_continuous() && each.width() > 0; },
        "an integer, an int64, a bool or an enum");
}

const Kind::Slot& text_slot(const RecordAccess& record, const char* path) {
    const auto is_text = [](const Kind::Slot& each) {
        return !each.list &&
               (each.type == Type::string || each.type == Type::bytes || each.type == Type::enumeration);
    };
    return record.slot(path, is_text, "a string, bytes or an enum");
}

[[noreturn]] void refuse_value(const RecordAccess& record, const Flaw& flaw) {
    fail(TICKWIRE_ERROR_ARGUMENT, flaw.in(record.read().kind()).message);
}

bool can_hold(const Kind::Slot& slot, std::int64_t integer) {
    if (slot.type == Type::boolean) return integer == 0 || integer == 1;
    if (slot.type == Type::enumeration) return integer >= 0 && std::cmp_less(integer, slot.values.size());
    return slot.type == Type::int64 || detail::fits_in_double(integer);
}

}  // namespace

extern "C" {

tickwire_result tickwire_record_create(const tickwire_kind* kind, tickwire_record* record) {
    return guard([&] {
        auto& result = required(record, "record");
        result = {create<OwnRecord>(Record{kind_of(kind)})};
    });
}

tickwire_result tickwire_record_destroy(tickwire_record record) {
    return guard([&] { RecordAccess{record}.own().leave(); });
}

tickwire_result tickwire_record_copy(tickwire_record from, tickwire_record to) {
    return guard([&] {
        Record copy = copy_of(from);
        RecordAccess{to}.own().assign(std::move(copy));
    });
}

tickwire_result tickwire_record_values(tickwire_record record, tickwire_values* values) {
    return guard([&] {
        required(values, "values") = RecordAccess{record}.entry().values;
        values->record = record;
    });
}

tickwire_result tickwire_record_get_numbers(tickwire_record record, const char* path, double* numbers,
                                            int32_t count) {
    return guard([&] {
        const RecordAccess access{record};
        const Kind::Slot& slot = numbers_slot(access, path, count);
        std::ranges::copy(access.read().numbers().subspan(slot.offset, slot.width()),
                          &required(numbers, "numbers"));
    });
}

tickwire_result tickwire_record_set_numbers(tickwire_record record, const char* path, const double* numbers,
                                            int32_t count) {
    return guard([&] {
        const RecordAccess access{record};
        const Kind::Slot& slot = numbers_slot(access, path, count);
        const std::span given{&required(numbers, "numbers"), slot.width()};
        if (!std::ranges::all_of(given, [](double number) { return std::abs(number) <= largest_number; }))
            refuse_value(access, {path, "must be finite, and within 1e100 of zero"});
        std::ranges::copy(given, &access.write().numbers()[slot.offset]);
    });
}

tickwire_result tickwire_record_get_integer(tickwire_record record, const char* path, int64_t* integer) {
    return guard([&] {
        const RecordAccess access{record};
        const Kind::Slot& slot = integer_slot(access, path);
        const detail::ConstCells cells{access.read().numbers(), {}};
        required(integer, "integer") = slot.type == Type::int64
                                           ? detail::Coding<Int64>::read(cells, slot).value
                                           : detail::Coding<std::int64_t>::read(cells, slot);
    });
}

tickwire_result tickwire_record_set_integer(tickwire_record record, const char* path, int64_t integer) {
    return guard([&] {
        const RecordAccess access{record};
        const Kind::Slot& slot = integer_slot(access, path);
        if (!can_hold(slot, integer)) refuse_value(access, {path, "cannot hold " + std::to_string(integer)});
        const detail::Cells cells{access.write().numbers(), {}};
        slot.type == Type::int64 ? detail::write(cells, slot, Int64{integer})
                                 : detail::write(cells, slot, integer);
    });
}

tickwire_result tickwire_record_get_text(tickwire_record record, const char* path, tickwire_blob* text) {
    return guard([&] {
        const RecordAccess access{record};
        const Kind::Slot& slot = text_slot(access, path);
        required(text, "text") = slot.is_blob() ? access.entry().blobs[slot.offset]
                                                : blob_of(slot.values.at(detail::saturate<std::uint32_t>(
                                                      access.read().numbers()[slot.offset])));
    });
}

tickwire_result tickwire_record_set_text(tickwire_record record, const char* path, const char* text,
                                         int32_t size) {
    return guard([&] {
        const RecordAccess access{record};
        const Kind::Slot& slot = text_slot(access, path);
        const std::string_view given = sized_text(text, size, "text");
        if (slot.is_blob()) {
            if (given.size() > max_bytes(slot))
                refuse_value(access, too_large(path, given.size(), "bytes", max_bytes(slot)));
            access.write().blobs()[slot.offset] = std::string{given};
            access.entry().refresh_blobs();
            return;
        }
        const auto value = std::ranges::find(slot.values, given);
        if (value == slot.values.end())
            refuse_value(access, {path, "has no value '" + std::string{given} + "'"});
        access.write().numbers()[slot.offset] = static_cast<double>(value - slot.values.begin());
    });
}

tickwire_result tickwire_record_teleport(tickwire_record entity) {
    return guard([&] {
        const RecordAccess access{entity};
        RecordSet::Entry& entry = access.entry();
        if (entry.entity == nullptr)
            fail(TICKWIRE_ERROR_REFUSED, "the record is not an entity that is being predicted");
        entry.entity->teleport();
        entry.values.teleports = entry.entity->teleports();
    });
}

}  // extern "C"
}  // namespace tickwire::capi
