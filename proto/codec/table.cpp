#include "proto/codec/table.hpp"

#include "proto/model/detail.hpp"

#include <algorithm>

namespace tickwire {
namespace {

std::int64_t wrapping_add(std::int64_t a, std::uint64_t b) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + b);
}

}  // namespace

std::int64_t Column::difference(std::int64_t to, std::int64_t from) const {
    const std::int64_t plain = wrapping_add(to, 0 - static_cast<std::uint64_t>(from));
    return modulus == 0 ? plain : sum(plain, modulus / 2) - modulus / 2;
}

std::int64_t Column::sum(std::int64_t from, std::int64_t difference) const {
    const std::int64_t plain = wrapping_add(from, static_cast<std::uint64_t>(difference));
    if (modulus == 0) return plain;
    const std::int64_t remainder = plain % modulus;
    return remainder < 0 ? remainder + modulus : remainder;
}

Shape::Shape(const Kind& of) : kind(of), columns(of.number_count() + 1) {
    for (const Kind::Slot& slot : of.slots()) {
        if (slot.is_blob()) blobs.push_back(empty_blob(slot));
        if (slot.type == Type::angle) columns[slot.offset].modulus = steps_per_turn(slot);
    }
}

std::size_t Table::append(EntityId id, std::span<const Blob> blobs) {
    ids_.push_back(id);
    values_.resize(values_.size() + width_);
    steps_.resize(steps_.size() + width_);
    blobs_.insert(blobs_.end(), blobs.begin(), blobs.end());
    return size() - 1;
}

std::optional<std::size_t> Table::row_of(EntityId id) const {
    const auto found = std::ranges::lower_bound(ids_, id);
    if (found == ids_.end() || *found != id) return std::nullopt;
    return static_cast<std::size_t>(found - ids_.begin());
}

void Table::append_row_of(const Table& other, std::size_t row) {
    const std::size_t added = append(other.ids_[row], other.blobs(row));
    std::ranges::copy(other.values(row), values(added).begin());
    std::ranges::copy(other.steps(row), steps(added).begin());
}

void Table::clear() {
    ids_.clear();
    values_.clear();
    steps_.clear();
    blobs_.clear();
}

bool Table::try_append(const Shape& shape, EntityId id, std::uint32_t teleports,
                       std::span<const std::int64_t> numbers, std::span<const Blob> blobs) {
    const auto is_like = [](const Blob& blob, const Blob& empty) {
        return blob.index() == empty.index() && is_within_limits(blob);
    };
    if (numbers.size() + 1 != width_ || !std::ranges::equal(blobs, shape.blobs, is_like)) return false;

    const auto row = values(append(id, blobs));
    for (std::size_t i = 0; i < numbers.size(); ++i) row[i] = shape.columns[i].sum(numbers[i], 0);
    row.back() = teleports;
    return true;
}

void Table::derive_steps(const Shape& shape, const Table& previous) {
    const RowChanges changes{previous.ids(), ids()};
    for (const auto [before, after] : changes.kept) {
        for (std::size_t i = 0; i < width_; ++i) {
            steps(after)[i] = shape.columns[i].difference(values(after)[i], previous.values(before)[i]);
        }
    }
}

Entity Table::entity(const Shape& shape, std::size_t row) const {
    Entity entity{ids_[row], shape.kind, static_cast<std::uint32_t>(values(row).back())};
    dequantize(values(row), entity);
    std::ranges::copy(blobs(row), entity.blobs().begin());
    return entity;
}

Vec2 Table::place(std::size_t row, const GroundAxes& axes) const {
    return {dequantize_number(*axes.slot, values(row)[axes.x]),
            dequantize_number(*axes.slot, values(row)[axes.y])};
}

RowChanges::RowChanges(std::span<const EntityId> before, std::span<const EntityId> after) {
    kept.reserve(std::min(before.size(), after.size()));
    for (std::size_t b = 0, a = 0; b < before.size() || a < after.size();) {
        if (a == after.size() || (b < before.size() && before[b] < after[a])) {
            removed.push_back(b++);
        } else if (b == before.size() || after[a] < before[b]) {
            added.push_back(a++);
        } else {
            kept.push_back({b++, a++});
        }
    }
}

}  // namespace tickwire
