#include "proto/codec/quantize.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <cmath>

namespace tickwire {
namespace {

constexpr auto largest = static_cast<double>(limits::integer);

/// Dequantizing divides by this, so that 30 hundredths come out as 0.3. Multiplying by the precision can be
/// off in the last bit.
double steps_per_unit(const Property& property) {
    if (property.type == Type::angle) return static_cast<double>(steps_per_turn(property)) / full_turn;
    return property.is_continuous() ? 1 / property.precision : 1;
}

double clamp_to_range(const Property& property, double value) {
    if (property.type == Type::boolean) return value != 0 ? 1 : 0;
    return std::clamp(value, property.min, property.max);
}

std::int64_t quantize_number(const Property& property, double value) {
    value = property.type == Type::angle ? wrap_angle(value) : clamp_to_range(property, value);
    const std::int64_t steps = std::llround(std::clamp(value * steps_per_unit(property), -largest, largest));
    if (property.type != Type::angle) return steps;
    const std::int64_t turn = steps_per_turn(property);
    return (steps % turn + turn) % turn;
}

}  // namespace

std::int64_t steps_per_turn(const Property& angle) {
    return std::llround(full_turn / angle.precision);
}

void quantize(const Record& record, std::span<std::int64_t> numbers) {
    for (const Kind::Slot& slot : record.kind().slots()) {
        for (std::size_t i = slot.offset; i < slot.offset + slot.width(); ++i) {
            numbers[i] = quantize_number(slot, record.numbers()[i]);
        }
    }
}

Quantized quantize(const Record& record) {
    Quantized values{std::vector<std::int64_t>(record.numbers().size()),
                     {record.blobs().begin(), record.blobs().end()}};
    quantize(record, values.numbers);
    return values;
}

double dequantize_number(const Property& property, std::int64_t steps) {
    const double value = std::clamp(static_cast<double>(steps), -largest, largest) / steps_per_unit(property);
    return property.type == Type::angle ? wrap_angle(value) : clamp_to_range(property, value);
}

void dequantize(std::span<const std::int64_t> numbers, Record& record) {
    for (const Kind::Slot& slot : record.kind().slots()) {
        for (std::size_t i = slot.offset; i < slot.offset + slot.width(); ++i) {
            record.numbers()[i] = dequantize_number(slot, numbers[i]);
        }
        if (slot.type == Type::quaternion) {
            const Field<Quaternion> rotation{slot.name};
            record.set(rotation, normalized(record.get(rotation)));
        }
    }
}

std::optional<Record> dequantize(const Kind& kind, const Quantized& values) {
    if (values.numbers.size() != kind.number_count() || values.blobs.size() != kind.blob_count()) {
        return std::nullopt;
    }
    Record record{kind};
    dequantize(values.numbers, record);
    std::ranges::copy(values.blobs, record.blobs().begin());
    if (check(record)) return std::nullopt;
    return record;
}

Record as_received(Record record) {
    dequantize(quantize(record).numbers, record);
    return record;
}

}  // namespace tickwire
