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
        take(std::move(found), read.revision, claimed);
    };
    store_.get(key_, track(std::move(done)));
}

void Lease::take(v1::Lease found, Store::Revision revision, Claimed claimed) {
    StoredRoom stored{.was_open = found.next_entity() != 0 || !found.checkpoint().empty(),
                      .was_handed_over = found.owner() == 0,
                      .ids = ids_in(found),
                      .checkpoint = found.checkpoint()};
    epoch_ = std::max(epoch_, found.epoch() + 1);
    found.set_owner(owner_);
    found.set_epoch(epoch_);
    reserve_ids_after(stored.ids, found);

    const auto done = [this, stored = std::move(stored), claimed = std::move(claimed)](
                          const Store::Result& result, TimePoint now) {
        revision_ = result.revision;
        if (result.status == Store::Status::done) return claimed({.stored = stored}, now);
        const bool has_lost_race = result.status == Store::Status::conflict;
        claimed({has_lost_race ? Refusal::owned : Refusal::store_failed, {}, result.error}, now);
    };
    store_.put(key_, revision, [lease = std::move(found)] { return lease.SerializeAsString(); }, track(done));
}

std::string Lease::preserve(std::string checkpoint) {
    to_preserve_ = std::move(checkpoint);
    return copy_key(key_, epoch_).name;
}

void Lease::write(Contents contents, Written written) {
    if (to_preserve_.empty()) return replace(std::move(contents), std::move(written));
    const auto done = [this, contents = std::move(contents), written = std::move(written)](
                          const Store::Result& result, TimePoint /*now*/) {
        // A conflict means that an earlier attempt has already made the copy.
        if (result.status == Store::Status::failed) return verify(result.error, written);
        to_preserve_.clear();
        replace(contents, written);
    };
    store_.put(copy_key(key_, epoch_), 0, [copy = to_preserve_] { return copy; }, track(done));
}

void Lease::replace(Contents contents, Written written) {
    v1::Lease lease;
    lease.set_epoch(epoch_);
    if (contents.intent == Contents::Intent::keep) {
        lease.set_owner(owner_);
        reserve_ids_after(contents.ids, lease);
    } else if (contents.intent == Contents::Intent::hand_over) {
        lease.set_next_entity(contents.ids.entity);
        lease.set_next_player(contents.ids.player);
    }
    const auto make_value = [lease, version = version_,
                             checkpoint = std::move(contents.checkpoint)]() mutable {
        if (checkpoint) lease.set_checkpoint(seal(*checkpoint, version));
        return lease.SerializeAsString();
    };
    store_.put(key_, revision_, make_value,
               track([this, written = std::move(written)](const Store::Result& result, TimePoint now) {
                   if (result.status != Store::Status::done) return verify(result.error, written);
                   revision_ = result.revision;
                   written(Outcome::written, {}, now);
               }));
}

void Lease::verify(std::string error, Written written) {
    store_.get(key_, track([this, error = std::move(error), written = std::move(written)](Store::Result read,
                                                                                          TimePoint now) {
                   if (read.status != Store::Status::done) return written(Outcome::unknown, read.error, now);
                   const v1::Lease found = lease_in(std::move(read.value));
                   revision_ = read.revision;
                   // The store has lost the key. The first simulation to write it again owns the room.
                   if (read.revision == 0) return written(Outcome::unknown, error, now);
                   written(found.owner() == owner_ && found.epoch() == epoch_ ? Outcome::held : Outcome::lost,
                           error, now);
               }));
}

Store::Done Lease::track(Store::Done done) {
    is_busy_ = true;
    return [this, lifetime = std::weak_ptr{lifetime_}, done = std::move(done)](Store::Result result,
                                                                               TimePoint now) {
        if (lifetime.expired()) return;
        is_busy_ = false;
        done(std::move(result), now);
    };
}

}  // namespace tickwire
