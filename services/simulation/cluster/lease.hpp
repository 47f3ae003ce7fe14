#pragma once

#include "services/bus/subjects.hpp"
#include "services/simulation/cluster/failure_detector.hpp"
#include "services/simulation/cluster/parts.hpp"
#include "services/simulation/room/next_ids.hpp"

#include <tickwire/v1/checkpoint.pb.h>

#include <memory>
#include <optional>

namespace tickwire {

/// The right to run one room: a key in the store that names the owner and holds the checkpoint. Every write
/// is a compare-and-swap, so only one of two claimants wins, and a replaced owner can overwrite nothing. One
/// request runs at a time. No callback is called once the lease is destroyed.
///
/// A checkpoint that is too long for the key is first stored in parts, under keys that are new each time, and
/// counts once the lease names them. Only then are older parts erased. So a crash at any moment leaves one
/// checkpoint whole. Parts that no owner erases expire.
class Lease {
public:
    /// What the room's previous owner left in the store.
    struct StoredRoom {
        /// The previous owner died or handed the room over, and did not close it.
        bool was_open = false;
        bool was_handed_over = false;
        NextIds ids;
        /// Sealed. Empty if there is no checkpoint.
        std::string checkpoint;
        /// The checkpoint has only the parts before the first that is missing.
        bool lacks_parts = false;
    };

    enum class Refusal { owned, newer_checkpoint, full, store_failed };

    struct Claim {
        /// Empty if the claim has succeeded.
        std::optional<Refusal> refusal;
        StoredRoom stored;
        std::string error;
        /// The live simulation that owns the room, or 0.
        std::uint64_t owner = 0;
        /// The version of the stored checkpoint, if it is too new.
        std::uint32_t version = 0;
    };

    struct Contents {
        NextIds ids;
        /// Null if the game saves nothing.
        std::shared_ptr<const v1::Checkpoint> checkpoint;
        /// Its serialized size, at most `max_checkpoint_bytes`.
        std::size_t checkpoint_bytes = 0;
        enum class Intent { keep, hand_over, close } intent = Intent::keep;
    };

    enum class Outcome {
        written,
        /// Not written, but the lease is still held.
        held,
        /// The store did not answer.
        unknown,
        lost,
    };

    using Claimed = std::function<void(Claim, TimePoint)>;
    using Written = std::function<void(Outcome, const std::string& error, TimePoint)>;

    /// The store and the detector must outlive this. `version` is the newest checkpoint version that
    /// the owner reads.
    Lease(Store& store, const FailureDetector& detector, std::uint64_t owner, std::uint32_t version,
          const RoomAddress& address);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    /// Takes the room, unless a live simulation owns it or its checkpoint is too new. Without `has_space` it
    /// writes nothing, and only checks for those two refusals.
    void claim(std::uint64_t min_epoch, bool has_space, Claimed claimed);
    void write(Contents contents, Written written, TimePoint now);
    /// Whether a write has stopped partway through a checkpoint. Given the same checkpoint, the next write
    /// goes on from there, so that a large room gets saved even if the store fails often.
    [[nodiscard]] bool has_unfinished_upload() const { return upload_.has_value(); }
    [[nodiscard]] std::size_t max_checkpoint_bytes() const;

    /// Makes the next write copy this checkpoint to the bucket of unreadable checkpoints first. Returns the
    /// key of the copy.
    std::string preserve(std::string checkpoint);

    [[nodiscard]] bool is_busy() const { return store_.is_busy(); }
    [[nodiscard]] std::uint64_t epoch() const { return epoch_; }

private:
    /// A checkpoint on its way into parts.
    struct Upload {
        std::shared_ptr<const v1::Checkpoint> checkpoint;
        /// What the lease is to hold in place of the checkpoint.
        v1::SealedCheckpoint reference;
        /// The lease's revision at the start. These parts are newer, and those that they replace are older.
        Store::Revision start = 0;
        std::unique_ptr<PartWriter> writer;
    };

    void fetch_and_take(v1::Lease found, Store::Revision revision, Claimed claimed);
    void take(v1::Lease found, Store::Revision revision, StoredRoom stored, Claimed claimed);
    void start_upload(const Contents& contents);
    /// Makes the lease hold the contents, or name the upload's parts.
    void commit(Contents contents, Written written);
    void erase_old_parts(Written written, TimePoint now);
    /// Reads the lease back after a failed write, which the store may have applied all the same.
    void verify(std::string error, Written written);
    [[nodiscard]] std::uint32_t min_written_version() const;

    StoreClient store_;
    const FailureDetector& detector_;
    std::uint64_t owner_;
    std::uint32_t version_;
    Store::Key key_;
    std::uint64_t epoch_ = 0;
    Store::Revision revision_ = 0;
    /// Copies an unreadable checkpoint.
    std::optional<PartWriter> copy_;
    std::optional<Upload> upload_;
    std::uint64_t uploads_started_ = 0;
    bool may_have_parts_ = false;
};

}  // namespace tickwire
