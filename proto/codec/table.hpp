#pragma once

#include "proto/codec/shape.hpp"
#include "proto/model/ground.hpp"

#include <tickwire/state.hpp>

namespace tickwire {

/// One quantized entity, in storage that belongs to something else.
struct Row {
    EntityId id = 0;
    std::span<const std::int64_t> values;
    /// See `Table::steps`. Empty stands for zeros.
    std::span<const std::int64_t> steps;
    std::span<const SharedBlob> blobs;
};

/// The quantized entities of one kind, a row each, in ascending order of id.
class Table {
public:
    /// The rows are zeros, and their blobs are null until the caller sets them.
    explicit Table(const Shape& shape, std::span<const EntityId> ids = {});

    [[nodiscard]] std::size_t size() const { return ids_.size(); }
    [[nodiscard]] std::span<const EntityId> ids() const { return ids_; }
    /// Searches from the row `from` on, and is quickest if that is the one.
    [[nodiscard]] std::optional<std::size_t> row_of(EntityId id, std::size_t from = 0) const;
    [[nodiscard]] Row row(std::size_t row) const { return {ids_[row], values(row), steps(row), blobs(row)}; }

    [[nodiscard]] std::span<std::int64_t> values(std::size_t row) { return slice(values_, row, width_); }
    [[nodiscard]] std::span<const std::int64_t> values(std::size_t row) const {
        return slice(values_, row, width_);
    }

    /// How much each value changed with the last delta. The next value is predicted from that.
    [[nodiscard]] std::span<std::int64_t> steps(std::size_t row) { return slice(steps_, row, width_); }
    [[nodiscard]] std::span<const std::int64_t> steps(std::size_t row) const {
        return slice(steps_, row, width_);
    }

    [[nodiscard]] std::span<SharedBlob> blobs(std::size_t row) { return slice(blobs_, row, blob_count_); }
    [[nodiscard]] std::span<const SharedBlob> blobs(std::size_t row) const {
        return slice(blobs_, row, blob_count_);
    }

    /// A row with a step that is not zero must be marked as moving. A delta visits only those rows, and the
    /// rows that it changes.
    void set_moving(std::size_t row, bool is_moving) { is_moving_[row] = static_cast<char>(is_moving); }
    /// The first moving row from this one on, or else `size()`.
    [[nodiscard]] std::size_t next_moving(std::size_t row) const;

    /// Adds a row at the end, whatever its id. It has the shape's blanks in place of what the shape hides.
    void append(const Shape& shape, const Row& row);
    /// The indices ascend.
    void erase(std::span<const std::uint64_t> rows);
    /// Adds the rows of a table of the same shape, whose ids ascend and are new to this table.
    void merge(const Table& added);
    /// Keeps the capacity.
    void clear() { resize(0); }

private:
    template <class Cells>
    static auto slice(Cells& cells, std::size_t row, std::size_t width) -> decltype(std::span{cells}) {
        return {cells.data() + row * width, width};
    }

    void resize(std::size_t rows);
    void assign(std::size_t row, const Table& source, std::size_t source_row);

    std::size_t width_;
    std::size_t blob_count_;
    std::vector<EntityId> ids_;
    std::vector<std::int64_t> values_;
    std::vector<std::int64_t> steps_;
    std::vector<SharedBlob> blobs_;
    /// A byte for each row, so that the library can search it many rows at a time.
    std::string is_moving_;
};

[[nodiscard]] bool has_motion(std::span<const std::int64_t> steps);

/// Where a row is on the ground.
[[nodiscard]] Vec2 place_of(std::span<const std::int64_t> values, const GroundAxes& axes);

}  // namespace tickwire
