#include "services/simulation/cluster/lease.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/simulation/checkpoint/seal.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// More ids than a room gives out between two writes, even if the store is down for hours.
constexpr NextIds id_reserve{.entity = EntityId{1} << 28U, .player = PlayerId{1} << 14U};

void reserve_ids_after(NextIds ids, v1::Lease& lease) {
    lease.set_next_entity(ids.entity + id_reserve.entity);
    lease.set_next_player(ids.player + id_reserve.player);
}

/// Unusable ids are reset to 1, so a checkpoint that has used any id is then found to be damaged.
NextIds ids_in(const v1::Lease& lease) {
    const NextIds ids{std::max<EntityId>(lease.next_entity(), 1), std::max<PlayerId>(lease.next_player(), 1)};
    return are_usable(ids) ? ids : NextIds{};
}

Lease::StoredRoom room_in(RoomSave::Found found, const v1::Lease& lease) {
    const NextIds reserved = ids_in(lease);
    const NextIds saved = found.save.ids;
    // Under any later epoch, the room has run on from the save.
    return {.was_open = true,
            .was_handed_over =
                lease.owner() == 0 && lease.next_entity() != 0 && lease.epoch() == found.save.epoch,
            .ids = {std::max(reserved.entity, saved.entity), std::max(reserved.player, saved.player)},
            .checkpoint = std::move(found.save.checkpoint),
            .damage = std::move(found.damage),
            .is_save = true};
}

/// A build that reads a later version than this one's is a test's, and always writes that version.
std::uint32_t min_written_version(std::uint32_t newest_read) {
    return newest_read > checkpoint_version ? newest_read : 1;
}

bool has_room(const v1::Lease& lease) {
    return lease.has_settings() || !lease.checkpoint().empty();
}

Lease::Claim failed_claim(const Store::Result& result) {
    return {.refusal = Lease::Refusal::store_failed, .error = result.error, .is_lasting = result.is_lasting};
}

}  // namespace

v1::Lease lease_in(std::string value) {
    auto lease = parse<v1::Lease>(value);
    if (lease && lease->epoch() != 0 && std::cmp_less(lease->epoch(), limits::integer))
        return *std::move(lease);
    v1::Lease damaged;
    damaged.set_checkpoint(std::move(value));
    return damaged;
}

Lease::Lease(Store& store, const FailureDetector& detector, const RoomAddress& address, Options options)
    : store_(store),
      detector_(detector),
      options_(options),
      key_(store_, key_of(address), min_written_version(options.version)),
      save_(store_, address, min_written_version(options.version)) {}

void Lease::claim(std::uint64_t min_epoch, bool has_space, Claimed claimed) {
    epoch_ = min_epoch;
    key_.get([this, has_space, claimed = std::move(claimed)](Store::Result read, TimePoint now) {
        if (read.status != Store::Status::done) return claimed(failed_claim(read), now);
        v1::Lease found = lease_in(std::move(read.value));
        // The lease names this simulation if an earlier claim was applied but seemed to fail.
        const bool is_free = found.owner() == 0 || found.owner() == options_.owner || read.is_inherited ||
                             (detector_.is_connected(now) && detector_.is_dead(found.owner()));
        if (!is_free) return claimed({.refusal = Refusal::owned, .owner = found.owner()}, now);
        // A value with no epoch is not a lease, so it is damaged whatever version it seems to have.
        const std::uint32_t version = found.epoch() == 0 ? 0 : sealed_version(found.checkpoint());
        if (version > options_.version)
            return claimed({.refusal = Refusal::newer_checkpoint, .version = version}, now);
        if (options_.must_exist && !options_.is_persistent && !has_room(found))
            return claimed({Refusal::not_found}, now);
        if (!has_space) return claimed({Refusal::full}, now);
        options_.is_persistent ? read_save(std::move(found), claimed)
                               : read_checkpoint(std::move(found), claimed, now);
    });
}

void Lease::read_save(v1::Lease found, Claimed claimed) {
    save_.read(
        [this, found = std::move(found), claimed = std::move(claimed)](RoomSave::Found read, TimePoint now) {
            if (read.error) return claimed({Refusal::store_failed, {}, *read.error}, now);
            if (!read.exists && options_.must_exist && !has_room(found))
                return claimed({Refusal::not_found}, now);
            if (!read.exists && store_.save_count() >= options_.max_saves)
                return claimed({Refusal::too_many_saves}, now);
            // The lease may have a match that began before the game was persistent.
            if (!read.exists) return read_checkpoint(found, claimed, now);
            const std::uint32_t version = read.save.epoch == 0 ? 0 : sealed_version(read.save.checkpoint);
            if (version > options_.version)
                return claimed({.refusal = Refusal::newer_checkpoint, .version = version}, now);
            epoch_ = std::max(epoch_, read.save.epoch + 1);
            take(found, room_in(std::move(read), found), claimed);
        });
}

void Lease::read_checkpoint(v1::Lease found, Claimed claimed, TimePoint now) {
    // Any parts are read first. If another owner erases them meanwhile, it has changed the lease too.
    std::string sealed = found.checkpoint();
    auto done = [this, found = std::move(found), claimed = std::move(claimed)](Store::Result read,
                                                                               TimePoint then) {
        if (read.status == Store::Status::failed) return claimed(failed_claim(read), then);
        take(found,
             {.was_open = found.next_entity() != 0 || !found.checkpoint().empty(),
              .was_handed_over = found.owner() == 0,
              .ids = ids_in(found),
              .checkpoint = std::move(read.value),
              .damage = read.status == Store::Status::done ? "" : missing_part},
             claimed);
    };
    key_.resolve(std::move(sealed), std::move(done), now);
}

void Lease::take(v1::Lease found, StoredRoom stored, Claimed claimed) {
    epoch_ = std::max(epoch_, found.epoch() + 1);
    has_replaced_owner_ = found.owner() != 0 && found.owner() != options_.owner;
    if (found.has_settings()) stored.settings = found.settings();
    if (found.has_creation()) stored.creation = found.creation();
    found.set_owner(options_.owner);
    found.set_epoch(epoch_);
    reserve_ids_after(stored.ids, found);

    auto done = [stored = std::move(stored), claimed = std::move(claimed)](const Store::Result& result,
                                                                           TimePoint now) mutable {
        if (result.status == Store::Status::done) return claimed({.stored = std::move(stored)}, now);
        claimed(result.status == Store::Status::conflict ? Claim{Refusal::owned} : failed_claim(result), now);
    };
    key_.amend([lease = std::move(found)] { return lease.SerializeAsString(); }, std::move(done));
}

std::string Lease::preserve(std::string checkpoint) {
    const Store::Key key{Store::Bucket::unreadable, key_.key().name + "." + std::to_string(epoch_)};
    const std::size_t size = checkpoint.size();
    copy_.emplace(store_, key, size, [bytes = std::move(checkpoint)] { return bytes; });
    return key.name;
}

void Lease::write(Contents contents, Written written, TimePoint now) {
    if (copy_) {
        const auto copied = [this, contents, written](const Store::Result& result, TimePoint then) {
            if (result.status == Store::Status::failed) return verify(result.error, written);
            copy_.reset();
            write(contents, written, then);
        };
        return copy_->write(copied, now);
    }
    const bool erases_save = options_.is_persistent && contents.intent == Contents::Intent::erase;
    if (!contents.is_save && !erases_save) return commit(std::move(contents), std::move(written), now);

    const auto renewed = [this, contents, written](Outcome outcome, const std::string& error,
                                                   TimePoint then) {
        outcome == Outcome::written ? write_save(contents, written, then) : written(outcome, error, then);
    };
    commit({.ids = contents.ids}, renewed, now);
}

void Lease::write_save(const Contents& contents, Written written, TimePoint now) {
    auto done = [this, ids = contents.ids, intent = contents.intent, written = std::move(written)](
                    Outcome outcome, const std::string& error, TimePoint then) {
        if (outcome != Outcome::written || intent == Contents::Intent::keep)
            return written(outcome, error, then);
        commit({.ids = ids, .intent = intent}, written, then);
    };
    if (!contents.is_save) return save_.erase(epoch_, std::move(done));
    save_.write(epoch_, contents.ids, contents.checkpoint, contents.checkpoint_bytes, std::move(done), now);
}

void Lease::commit(Contents contents, Written written, TimePoint now) {
    v1::Lease lease;
    lease.set_epoch(epoch_);
    if (contents.intent == Contents::Intent::keep) {
        lease.set_owner(options_.owner);
        reserve_ids_after(contents.ids, lease);
    } else if (contents.intent == Contents::Intent::hand_over) {
        lease.set_next_entity(contents.ids.entity);
        lease.set_next_player(contents.ids.player);
    }
    if (contents.settings) *lease.mutable_settings() = *std::move(contents.settings);
    if (contents.creation && !contents.checkpoint) *lease.mutable_creation() = *std::move(contents.creation);
    const auto wrap = [lease](std::string sealed) {
        v1::Lease whole = lease;
        whole.set_checkpoint(std::move(sealed));
        return whole.SerializeAsString();
    };
    const Store::Done done = [this, written = std::move(written)](const Store::Result& result,
                                                                  TimePoint then) {
        result.status == Store::Status::done ? written(Outcome::written, {}, then)
                                             : verify(result.error, written);
    };
    // A full store takes no write, not even one that would free space.
    const bool closes =
        contents.intent == Contents::Intent::close || contents.intent == Contents::Intent::erase;
    auto stored = [this, closes, done](const Store::Result& result, TimePoint then) {
        closes&& result.is_lasting ? key_.erase(done) : done(result, then);
    };
    key_.put({std::move(contents.checkpoint), contents.checkpoint_bytes, epoch_, wrap}, std::move(stored),
             now);
}

void Lease::verify(std::string error, Written written) {
    key_.get(
        [this, error = std::move(error), written = std::move(written)](Store::Result read, TimePoint now) {
            if (read.status != Store::Status::done) return written(Outcome::unknown, read.error, now);
            // The store has lost the key. The first simulation to write it again owns the room.
            if (read.revision == 0) return written(Outcome::unknown, error, now);
            const v1::Lease found = lease_in(std::move(read.value));
            const bool is_own = found.owner() == options_.owner && found.epoch() == epoch_;
            written(is_own ? Outcome::held : Outcome::lost, error, now);
        });
}

}  // namespace tickwire
