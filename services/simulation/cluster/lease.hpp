#pragma once

#include "services/bus/store.hpp"
#include "services/bus/subjects.hpp"
#include "services/simulation/cluster/failure_detector.hpp"
#include "services/simulation/room/next_ids.hpp"

#include <tickwire/v1/checkpoint.pb.h>

#include <memory>
#include <optional>

namespace tickwire {

/// The right to run one room: a key in the store that names the owner and holds the checkpoint. Every write
/// is a compare-and-swap, so only one of two claimants wins, and a replaced owner can overwrite nothing. One
/// request runs at a time. No callback is called once the lease is destroyed.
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

    /// The store and the detector must outlive this. `version` is the checkpoint version that the owner
    /// writes, and the newest that it reads.
    Lease(Store& store, const FailureDetector& detector, std::uint64_t owner, std::uint32_t version,
          const RoomAddress& address);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    /// Takes the room, unless a live simulation owns it or its checkpoint is too new. Without `has_space` it
    /// writes nothing, and only checks for those two refusals.
    void claim(std::uint64_t min_epoch, bool has_space, Claimed claimed);
    void write(Contents contents, Written written);

    /// Makes the next write copy this checkpoint to the bucket of unreadable checkpoints first. Returns the
    /// key of the copy.
    std::string preserve(std::string checkpoint);

    [[nodiscard]] bool is_busy() const { return is_busy_; }
    [[nodiscard]] std::uint64_t epoch() const { return epoch_; }

private:
    void take(v1::Lease found, Store::Revision revision, Claimed claimed);
    void replace(Contents contents, Written written);
    /// Reads the lease back after a failed write, which the store may have applied all the same.
    void verify(std::string error, Written written);
    /// Marks the lease busy until the store answers, and drops the answer if the lease is destroyed by then.
    [[nodiscard]] Store::Done track(Store::Done done);

    Store& store_;
    const FailureDetector& detector_;
    std::uint64_t owner_;
    std::uint32_t version_;
    Store::Key key_;
    std::uint64_t epoch_ = 0;
    Store::Revision revision_ = 0;
    std::string to_preserve_;
    bool is_busy_ = false;
    std::shared_ptr<bool> lifetime_ = std::make_shared<bool>();
};

}  // namespace tickwire
