#pragma once

#include "services/simulation/cluster/failure_detector.hpp"
#include "services/simulation/cluster/room_save.hpp"

namespace tickwire {

/// The right to run one room: a key in the store that names the owner and holds the checkpoint. Every write
/// is a compare-and-swap, so only one of two claimants wins, and a replaced owner can overwrite nothing. One
/// request runs at a time. No callback is called once the lease is destroyed.
///
/// A persistent room's checkpoint goes into its save instead, each time just after the lease has been
/// renewed. Its lease is the same as any other, so builds that disagree on persistence still agree on the
/// owner.
class Lease {
public:
    /// What the room's previous owner left in the store.
    struct StoredRoom {
        /// The previous owner died or handed the room over, and did not close it. Or there is a save.
        bool was_open = false;
        bool was_handed_over = false;
        NextIds ids;
        /// Sealed. Empty if there is no checkpoint.
        std::string checkpoint;
        /// Empty unless the checkpoint is already known to be unreadable.
        std::string damage;
        bool is_save = false;
        /// Of a room that was open. Those in a checkpoint come first.
        std::optional<v1::RoomSettings> settings;
        std::optional<v1::RoomCommand> creation;
    };

    enum class Refusal { owned, newer_checkpoint, full, too_many_saves, store_failed, not_found };

    struct Claim {
        /// Empty if the claim has succeeded.
        std::optional<Refusal> refusal;
        StoredRoom stored;
        std::string error;
        /// The live simulation that owns the room, or 0.
        std::uint64_t owner = 0;
        /// The version of the stored checkpoint, if it is too new.
        std::uint32_t version = 0;
        /// As in `Store::Result`.
        bool is_lasting = false;
    };

    struct Contents {
        NextIds ids;
        /// Null if the game saves nothing.
        std::shared_ptr<const v1::Checkpoint> checkpoint;
        /// Its serialized size, at most `max_checkpoint_bytes`.
        std::size_t checkpoint_bytes = 0;
        /// The checkpoint, which is not null, goes into the save.
        bool is_save = false;
        /// `erase` is `close`, and erases any save too.
        enum class Intent { keep, hand_over, close, erase } intent = Intent::keep;
        std::optional<v1::RoomSettings> settings;
        /// Is stored only where there is no checkpoint.
        std::optional<v1::RoomCommand> creation;
    };

    struct Options {
        std::uint64_t owner = 0;
        /// The newest checkpoint version that the owner reads.
        std::uint32_t version = 0;
        bool is_persistent = false;
        /// With this many in the store, a persistent room that has no save is refused.
        std::size_t max_saves = 0;
        /// The claim writes nothing unless the room has been created, and is still open or has a save.
        bool must_exist = false;
    };

    using Outcome = WriteOutcome;
    using Claimed = std::function<void(Claim, TimePoint)>;

    /// The store and the detector must outlive this.
    Lease(Store& store, const FailureDetector& detector, const RoomAddress& address, Options options);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    /// Takes the room, unless a live simulation owns it or its checkpoint is too new. Without `has_space` it
    /// writes nothing, and only checks for those two refusals. A save is only read.
    void claim(std::uint64_t min_epoch, bool has_space, Claimed claimed);
    void write(Contents contents, Written written, TimePoint now);
    /// As in `CheckpointKey`.
    [[nodiscard]] bool has_unfinished_upload() const {
        return key_.has_unfinished_upload() || save_.has_unfinished_upload();
    }
    [[nodiscard]] std::size_t max_checkpoint_bytes() const { return key_.max_checkpoint_bytes(); }

    /// Makes the next write copy this checkpoint to the bucket of unreadable checkpoints first. Returns the
    /// key of the copy.
    std::string preserve(std::string checkpoint);

    [[nodiscard]] bool is_busy() const { return store_.is_busy(); }
    [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
    [[nodiscard]] Store::Revision revision() const { return key_.revision(); }
    /// An owner that was only taken for dead would find the key missing, and go on with its copy of the room.
    [[nodiscard]] bool may_be_erased() const { return !has_replaced_owner_; }

private:
    // The steps of a claim.
    void read_save(v1::Lease found, Claimed claimed);
    void read_checkpoint(v1::Lease found, Claimed claimed, TimePoint now);
    void take(v1::Lease found, StoredRoom stored, Claimed claimed);

    /// Writes or erases the save, and then releases the lease if that is the intent.
    void write_save(const Contents& contents, Written written, TimePoint now);
    void commit(Contents contents, Written written, TimePoint now);
    /// Reads the lease back after a failed write, which the store may have applied all the same.
    void verify(std::string error, Written written);

    StoreClient store_;
    const FailureDetector& detector_;
    Options options_;
    CheckpointKey key_;
    RoomSave save_;
    std::uint64_t epoch_ = 0;
    bool has_replaced_owner_ = false;
    /// Copies an unreadable checkpoint.
    std::optional<PartWriter> copy_;
};

/// The lease in a stored value. Any other value counts as a damaged checkpoint with no owner, so that it is
/// preserved.
[[nodiscard]] v1::Lease lease_in(std::string value);

}  // namespace tickwire
