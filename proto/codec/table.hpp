#pragma once

#include "proto/codec/quantize.hpp"
#include "proto/model/ground.hpp"

#include <tickwire/state.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace tickwire {

/// The arithmetic of one column of a table. The arithmetic wraps, so no input can cause an overflow.
struct Column {
    /// The steps in a full turn for an angle, or else 0.
    std::int64_t modulus = 0;

    /// `to - from`; for an angle, the short way round.
    [[nodiscard]] std::int64_t difference(std::int64_t to, std::int64_t from) const;
    /// Undoes `difference`. An angle comes out in [0, modulus).
    [[nodiscard]] std::int64_t sum(std::int64_t from, std::int64_t difference) const;
};

/// The columns and blobs of one kind's table.
struct Shape {
    explicit Shape(const Kind& of);

    Kind kind;
    /// A column for each of the kind's numbers, and then one for the teleport counter.
    std::vector<Column> columns;
    /// The empty value of each of the kind's blobs.
    std::vector<Blob> blobs;
};

/// The quantized entities of one kind, a row each, in ascending order of id.
class Table {
public:
    explicit Table(const Shape& shape) : width_(shape.columns.size()), blob_count_(shape.blobs.size()) {}

    [[nodiscard]] std::size_t size() const { return ids_.size(); }
    [[nodiscard]] std::span<const EntityId> ids() const { return ids_; }
    [[nodiscard]] std::optional<std::size_t> row_of(EntityId id) const;

    [[nodiscard]] std::span<std::int64_t> values(std::size_t row) { return slice(values_, row, width_); }
    [[nodiscard]] std::span<const std::int64_t> values(std::size_t row) const {
        return slice(values_, row, width_);
    }

    /// How much each value changed since the previous snapshot. The next value is predicted from that.
    [[nodiscard]] std::span<std::int64_t> steps(std::size_t row) { return slice(steps_, row, width_); }
    [[nodiscard]] std::span<const std::int64_t> steps(std::size_t row) const {
        return slice(steps_, row, width_);
    }

    [[nodiscard]] std::span<Blob> blobs(std::size_t row) { return slice(blobs_, row, blob_count_); }
    [[nodiscard]] std::span<const Blob> blobs(std::size_t row) const {
        return slice(blobs_, row, blob_count_);
    }

    /// Adds a row of zeros and the given blobs, and returns its index. The id must be the highest so far.
    std::size_t append(EntityId id, std::span<const Blob> blobs);

    /// Copies a row, with its steps, from a table of the same shape.
    void append_row_of(const Table& other, std::size_t row);
    /// Keeps the capacity.
    void clear();

    /// Adds an untrusted entity. Returns false if it does not match the shape or is beyond the limits.
    [[nodiscard]] bool try_append(const Shape& shape, EntityId id, std::uint32_t teleports,
                                  std::span<const std::int64_t> numbers, std::span<const Blob> blobs);

    /// Computes the steps of the rows that are also in `previous`.
    void derive_steps(const Shape& shape, const Table& previous);

    [[nodiscard]] Entity entity(const Shape& shape, std::size_t row) const;
    /// The row's position in the ground plane.
    [[nodiscard]] Vec2 place(std::size_t row, const GroundAxes& axes) const;

    friend bool operator==(const Table&, const Table&) = default;

private:
    template <class Cells>
    static auto slice(Cells& cells, std::size_t row, std::size_t width) -> decltype(std::span{cells}) {
        return std::span{cells}.subspan(row * width, width);
    }

    std::size_t width_;
    std::size_t blob_count_;
    std::vector<EntityId> ids_;
    std::vector<std::int64_t> values_;
    std::vector<std::int64_t> steps_;
    std::vector<Blob> blobs_;
};

/// Which rows were removed, kept and added between two tables.
struct RowChanges {
    struct Kept {
        std::size_t before = 0;
        std::size_t after = 0;
    };

    RowChanges(std::span<const EntityId> before, std::span<const EntityId> after);

    /// Indices in the earlier table.
    std::vector<std::size_t> removed;
    std::vector<Kept> kept;
    /// Indices in the later table.
    std::vector<std::size_t> added;
};

}  // namespace tickwire
