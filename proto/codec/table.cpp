#include "proto/codec/table.hpp"

#include "proto/codec/quantize.hpp"

#include <algorithm>

namespace tickwire {

Table::Table(const Shape& shape, std::span<const EntityId> ids)
    : width_(shape.columns.size()), blob_count_(shape.blobs.size()), ids_(ids.begin(), ids.end()) {
    resize(ids.size());
}

std::optional<std::size_t> Table::row_of(EntityId id, std::size_t from) const {
    if (from < size() && ids_[from] == id) return from;
    const auto found = std::lower_bound(ids_.begin() + static_cast<std::ptrdiff_t>(from), ids_.end(), id);
    if (found == ids_.end() || *found != id) return std::nullopt;
    return static_cast<std::size_t>(found - ids_.begin());
}

std::size_t Table::next_moving(std::size_t row) const {
    if (row < size() && is_moving_[row] != 0) return row;
    return std::min(is_moving_.find('\1', row), size());
}

void Table::append(const Shape& shape, const Row& row) {
    ids_.push_back(row.id);
    for (std::size_t c = 0; c < width_; ++c) {
        const std::optional<std::int64_t>& blank = shape.columns[c].blank;
        values_.push_back(blank.value_or(row.values[c]));
        steps_.push_back(blank || row.steps.empty() ? 0 : row.steps[c]);
    }
    for (std::size_t b = 0; b < blob_count_; ++b)
        blobs_.push_back(shape.blobs[b].is_blank ? shape.blobs[b].empty : row.blobs[b]);
    is_moving_ += static_cast<char>(has_motion(steps(size() - 1)));
}

void Table::erase(std::span<const std::uint64_t> rows) {
    if (rows.empty()) return;
    auto kept = static_cast<std::size_t>(rows.front());
    for (std::size_t row = kept; row < size(); ++row) {
        if (!rows.empty() && rows.front() == row) {
            rows = rows.subspan(1);
        } else {
            assign(kept++, *this, row);
        }
    }
    resize(kept);
}

void Table::merge(const Table& added) {
    std::size_t old_rows = size();
    resize(size() + added.size());
    // From the end, since new entities have the highest ids and so move no row.
    for (std::size_t new_rows = added.size(); new_rows > 0;) {
        const std::size_t last = old_rows + new_rows - 1;
        if (old_rows > 0 && ids_[old_rows - 1] > added.ids_[new_rows - 1]) {
            assign(last, *this, --old_rows);
        } else {
            assign(last, added, --new_rows);
        }
    }
}

void Table::resize(std::size_t rows) {
    ids_.resize(rows);
    values_.resize(rows * width_);
    steps_.resize(rows * width_);
    blobs_.resize(rows * blob_count_);
    is_moving_.resize(rows);
}

void Table::assign(std::size_t row, const Table& source, std::size_t source_row) {
    ids_[row] = source.ids_[source_row];
    std::ranges::copy(source.values(source_row), values(row).begin());
    std::ranges::copy(source.steps(source_row), steps(row).begin());
    std::ranges::copy(source.blobs(source_row), blobs(row).begin());
    is_moving_[row] = source.is_moving_[source_row];
}

bool has_motion(std::span<const std::int64_t> steps) {
    return std::ranges::any_of(steps, [](std::int64_t step) { return step != 0; });
}

Vec2 place_of(std::span<const std::int64_t> values, const GroundAxes& axes) {
    return {dequantize_number(*axes.slot, values[axes.x]), dequantize_number(*axes.slot, values[axes.y])};
}

}  // namespace tickwire
