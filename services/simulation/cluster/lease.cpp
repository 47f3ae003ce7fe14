#include "services/simulation/cluster/lease.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/simulation/checkpoint/seal.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace tickwire {
namespace {

/// More ids than a room gives out between two writes, even if the store is down for hours.
constexpr NextIds id_reserve{.entity = EntityId{1} << 28U, .player = PlayerId{1} << 14U};
/// The space in a stored value that the lease and the seal may take.
constexpr std::size_t envelope_bytes = 128;
/// A number takes at least 1 byte of a state, and 8 of a checkpoint. As much again is for `Game::save`.
constexpr std::size_t largest_checkpoint_bytes = 16 * limits::state_bytes;

void reserve_ids_after(NextIds ids, v1::Lease& lease) {
    lease.set_next_entity(ids.entity + id_reserve.entity);
    lease.set_next_player(ids.player + id_reserve.player);
}

/// Ids beyond half of their range come from damage, and would soon wrap or be refused by gateways. They are
/// reset to 1, so a checkpoint that has used any id is then found to be damaged.
NextIds ids_in(const v1::Lease& lease) {
    if (std::cmp_greater(lease.next_entity(), limits::integer / 2) ||
        lease.next_player() > std::numeric_limits<PlayerId>::max() / 2) {
        return {};
    }
    return {std::max<EntityId>(lease.next_entity(), 1), std::max<PlayerId>(lease.next_player(), 1)};
}

/// A value that is not a lease is treated as a damaged checkpoint with no owner, so that it is preserved.
v1::Lease lease_in(std::string value) {
    auto lease = parse<v1::Lease>(value);
    if (lease && lease->epoch() != 0 && std::cmp_less(lease->epoch(), limits::integer))
        return *std::move(lease);
    v1::Lease damaged;
    damaged.set_checkpoint(std::move(value));
    return damaged;
}

Store::Key copy_key(const Store::Key& original, std::uint64_t epoch) {
    return {Store::Bucket::unreadable, original.name + "." + std::to_string(epoch)};
}

Store::Key parent_of_parts(const Store::Key& lease) {
    return {.name = lease.name + ".parts"};
}

Store::Key key_of_parts(const Store::Key& lease, const v1::SealedCheckpoint::Parts& parts) {
    return {.name = parent_of_parts(lease).name + "." + std::to_string(parts.epoch()) + "." +
                    std::to_string(parts.serial())};
}

}  // namespace

Lease::Lease(Store& store, const FailureDetector& detector, std::uint64_t owner, std::uint32_t version,
             const RoomAddress& address)
    : store_(store),
      detector_(detector),
      owner_(owner),
      version_(version),
      key_{.name = address.game + "." + address.room} {}

void Lease::claim(std::uint64_t min_epoch, bool has_space, Claimed claimed) {
    epoch_ = min_epoch;
    auto done = [this, has_space, claimed = std::move(claimed)](Store::Result read, TimePoint now) {
        if (read.status != Store::Status::done) return claimed({Refusal::store_failed, {}, read.error}, now);
        v1::Lease found = lease_in(std::move(read.value));
        // The lease names this simulation if an earlier claim was applied but seemed to fail.
        const bool is_free = found.owner() == 0 || found.owner() == owner_ ||
                             (detector_.is_connected(now) && detector_.is_dead(found.owner()));
        if (!is_free) return claimed({.refusal = Refusal::owned, .owner = found.owner()}, now);
        // A value with no epoch is not a lease, so it is damaged whatever version it seems to have.
        const std::uint32_t version = found.epoch() == 0 ? 0 : sealed_version(found.checkpoint());
        if (version > version_)
            return claimed({.refusal = Refusal::newer_checkpoint, .version = version}, now);
        if (!has_space) return claimed({Refusal::full}, now);
        fetch_and_take(std::move(found), read.revision, claimed);
    };
    store_.get(key_, std::move(done));
}

void Lease::fetch_and_take(v1::Lease found, Store::Revision revision, Claimed claimed) {
    StoredRoom stored{.was_open = found.next_entity() != 0 || !found.checkpoint().empty(),
                      .was_handed_over = found.owner() == 0,
                      .ids = ids_in(found),
                      .checkpoint = found.checkpoint()};
    const auto sealed = parse<v1::SealedCheckpoint>(found.checkpoint());
    if (!sealed || sealed->parts().count() == 0)
        return take(std::move(found), revision, std::move(stored), std::move(claimed));

    // The parts are read first. If another owner erases them meanwhile, it has changed the lease too.
    may_have_parts_ = true;
    auto done = [this, found, revision, stored, claimed](Store::Result read, TimePoint now) mutable {
        if (read.status == Store::Status::failed)
            return claimed({Refusal::store_failed, {}, read.error}, now);
        stored.lacks_parts = read.status != Store::Status::done || read.value.empty();
        if (!read.value.empty()) stored.checkpoint = std::move(read.value);
        take(std::move(found), revision, std::move(stored), std::move(claimed));
    };
    read_parts(store_, key_of_parts(key_, sealed->parts()), sealed->parts().count(),
               largest_checkpoint_bytes + envelope_bytes, std::move(done));
}

void Lease::take(v1::Lease found, Store::Revision revision, StoredRoom stored, Claimed claimed) {
    epoch_ = std::max(epoch_, found.epoch() + 1);
    found.set_owner(owner_);
    found.set_epoch(epoch_);
    reserve_ids_after(stored.ids, found);

    auto done = [this, stored = std::move(stored), claimed = std::move(claimed)](const Store::Result& result,
                                                                                 TimePoint now) mutable {
        revision_ = result.revision;
        if (result.status == Store::Status::done) return claimed({.stored = std::move(stored)}, now);
        const bool has_lost_race = result.status == Store::Status::conflict;
        claimed({has_lost_race ? Refusal::owned : Refusal::store_failed, {}, result.error}, now);
    };
    store_.put(
        key_, revision, [lease = std::move(found)] { return lease.SerializeAsString(); }, std::move(done));
}

std::string Lease::preserve(std::string checkpoint) {
    const std::size_t size = checkpoint.size();
    copy_.emplace(store_, copy_key(key_, epoch_), size, [bytes = std::move(checkpoint)] { return bytes; });
    return copy_key(key_, epoch_).name;
}

std::size_t Lease::max_checkpoint_bytes() const {
    return std::min(largest_checkpoint_bytes,
                    std::max(max_parts * store_.max_value_bytes(), envelope_bytes) - envelope_bytes);
}

void Lease::write(Contents contents, Written written, TimePoint now) {
    if (upload_ && upload_->checkpoint != contents.checkpoint) upload_.reset();
    if (!upload_ && contents.checkpoint_bytes + envelope_bytes > store_.max_value_bytes())
        start_upload(contents);
    if (!copy_ && !upload_) return commit(std::move(contents), std::move(written));

    const auto done = [this, contents, written](const Store::Result& result, TimePoint then) {
        if (result.status == Store::Status::failed) return verify(result.error, written);
        if (!copy_) return commit(contents, written);
        copy_.reset();
        write(contents, written, then);
    };
    (copy_ ? *copy_ : *upload_->writer).write(done, now);
}

void Lease::start_upload(const Contents& contents) {
    if (!contents.checkpoint) return;
    Upload& upload = upload_.emplace(Upload{.checkpoint = contents.checkpoint, .start = revision_});
    v1::SealedCheckpoint::Parts& parts = *upload.reference.mutable_parts();
    parts.set_epoch(epoch_);
    parts.set_serial(++uploads_started_);
    const std::uint32_t version =
        std::max(min_written_version(), version_needed_by(*contents.checkpoint, true));
    upload.reference.set_version(version);
    upload.writer = std::make_unique<PartWriter>(
        store_, key_of_parts(key_, parts), contents.checkpoint_bytes + envelope_bytes,
        [checkpoint = contents.checkpoint, version] { return seal(*checkpoint, version); });
    parts.set_count(static_cast<std::uint32_t>(upload.writer->count()));
    may_have_parts_ = true;
}

void Lease::commit(Contents contents, Written written) {
    v1::Lease lease;
    lease.set_epoch(epoch_);
    if (contents.intent == Contents::Intent::keep) {
        lease.set_owner(owner_);
        reserve_ids_after(contents.ids, lease);
    } else if (contents.intent == Contents::Intent::hand_over) {
        lease.set_next_entity(contents.ids.entity);
        lease.set_next_player(contents.ids.player);
    }
    if (upload_) lease.set_checkpoint(upload_->reference.SerializeAsString());
    const auto make_value = [lease, version = min_written_version(),
                             checkpoint = upload_ ? nullptr : std::move(contents.checkpoint)]() mutable {
        if (checkpoint) lease.set_checkpoint(seal(*checkpoint, version));
        return lease.SerializeAsString();
    };
    store_.put(key_, revision_, make_value,
               [this, written = std::move(written)](const Store::Result& result, TimePoint now) {
                   if (result.status != Store::Status::done) return verify(result.error, written);
                   revision_ = result.revision;
                   erase_old_parts(written, now);
               });
}

void Lease::erase_old_parts(Written written, TimePoint now) {
    if (!may_have_parts_) return written(Outcome::written, {}, now);
    // However late this request arrives, it spares the parts of later owners, whose revisions are higher.
    const std::optional<Upload> upload = std::exchange(upload_, std::nullopt);
    store_.erase_under(parent_of_parts(key_), upload ? upload->start : revision_,
                       [this, uses_parts = upload.has_value(), written = std::move(written)](
                           const Store::Result& result, TimePoint then) {
                           // After a failure, the next write erases them.
                           may_have_parts_ = uses_parts || result.status != Store::Status::done;
                           written(Outcome::written, {}, then);
                       });
}

void Lease::verify(std::string error, Written written) {
    store_.get(key_, [this, error = std::move(error), written = std::move(written)](Store::Result read,
                                                                                    TimePoint now) {
        if (read.status != Store::Status::done) return written(Outcome::unknown, read.error, now);
        const v1::Lease found = lease_in(std::move(read.value));
        revision_ = read.revision;
        // The store has lost the key, and maybe the parts. The first simulation to write it again owns the
        // room.
        if (read.revision == 0) {
            upload_.reset();
            return written(Outcome::unknown, error, now);
        }
        written(found.owner() == owner_ && found.epoch() == epoch_ ? Outcome::held : Outcome::lost, error,
                now);
    });
}

std::uint32_t Lease::min_written_version() const {
    return version_ > checkpoint_version ? version_ : 1;
}

}  // namespace tickwire
