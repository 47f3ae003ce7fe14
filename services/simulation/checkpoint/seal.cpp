#include "services/simulation/checkpoint/seal.hpp"

#include "proto/mapping/mapping.hpp"

#include <tickwire/limits.hpp>

#include <boost/crc.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace tickwire {
namespace {

/// Thirty years at the highest tick rate, and far from where frames overflow as microseconds.
constexpr std::uint64_t max_frame = std::uint64_t{1} << 40U;

void require(bool condition, std::string_view otherwise) {
    if (!condition) throw std::runtime_error("it is damaged: " + std::string{otherwise});
}

std::uint32_t checksum_of(std::string_view bytes) {
    boost::crc_32_type crc;
    crc.process_bytes(bytes.data(), bytes.size());
    return crc.checksum();
}

/// From one row of a table, which starts at these indices.
void copy(const v1::Checkpoint::Table& table, std::size_t first_number, std::size_t first_blob,
          const Kind::Slot& from, Record& record, const Kind::Slot& to) {
    if (!to.is_blob()) {
        std::copy_n(table.numbers().data() + first_number + from.offset, to.width(),
                    &record.numbers()[to.offset]);
        require(to.is_smoothed() || std::isfinite(record.numbers()[to.offset]), "an integer is not finite");
        return;
    }
    Blob blob = from_proto(table.blobs(static_cast<int>(first_blob + from.offset)));
    require(blob.index() == record.blobs()[to.offset].index(), "'" + to.name + "' is not of its type");
    record.blobs()[to.offset] = std::move(blob);
}

}  // namespace

std::string seal(const v1::Checkpoint& checkpoint) {
    v1::SealedCheckpoint sealed;
    sealed.set_version(checkpoint_version);
    sealed.set_body(checkpoint.SerializeAsString());
    sealed.set_checksum(checksum_of(sealed.body()));
    return sealed.SerializeAsString();
}

v1::Checkpoint unseal(std::string_view bytes) {
    const auto sealed = parse<v1::SealedCheckpoint>(bytes);
    require(sealed && sealed->version() != 0, "it is no checkpoint at all");
    if (sealed->version() > checkpoint_version) {
        throw std::runtime_error("it is of version " + std::to_string(sealed->version()) +
                                 ", and this build reads up to " + std::to_string(checkpoint_version));
    }
    require(sealed->checksum() == checksum_of(sealed->body()), "its checksum is wrong");
    auto checkpoint = parse<v1::Checkpoint>(sealed->body());
    require(checkpoint.has_value(), "its body cannot be parsed");
    require(checkpoint->frame() < max_frame, "its frame is out of range");
    return *std::move(checkpoint);
}

v1::Checkpoint::Table table_of(const Kind& kind) {
    v1::Checkpoint::Table table;
    to_proto(kind, *table.mutable_kind());
    return table;
}

void append(v1::Checkpoint::Table& table, const Record& record, EntityId id, std::uint32_t teleports) {
    table.add_ids(id);
    table.add_teleports(teleports);
    table.mutable_numbers()->Add(record.numbers().begin(), record.numbers().end());
    for (const Blob& blob : record.blobs()) to_proto(blob, *table.add_blobs());
}

std::vector<Entity> rows_of(const v1::Checkpoint::Table& table, const Kind& kind) {
    const Kind saved = from_proto(table.kind());
    const auto rows = static_cast<std::size_t>(table.ids_size());
    require(rows <= limits::entities && table.teleports_size() == table.ids_size() &&
                std::cmp_equal(table.numbers_size(), rows * saved.number_count()) &&
                std::cmp_equal(table.blobs_size(), rows * saved.blob_count()),
            "the values of '" + kind.name() + "' do not fit its properties");

    std::vector<Entity> entities;
    entities.reserve(rows);
    for (int row = 0; row < table.ids_size(); ++row)
        entities.emplace_back(table.ids(row), kind, table.teleports(row));
    for (const Kind::Slot& to : kind.slots()) {
        const Kind::Slot* from = saved.find(to.name);
        if (from == nullptr || from->type != to.type || from->list != to.list) continue;
        for (std::size_t row = 0; row < rows; ++row)
            copy(table, row * saved.number_count(), row * saved.blob_count(), *from, entities[row], to);
    }
    return entities;
}

Record only_row_of(const v1::Checkpoint::Table& table, const Kind& kind) {
    require(table.ids_size() == 1, "a record is missing");
    return std::move(rows_of(table, kind).front());
}

}  // namespace tickwire
