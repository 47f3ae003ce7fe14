#pragma once

#include "services/simulation/membership/roster.hpp"

#include <tickwire/v1/checkpoint.pb.h>

#include <vector>

namespace tickwire {

/// The seats that a room keeps for players who have yet to come. A reservation that has been used lasts until
/// it expires, so that a client that never got its Welcome finds its seat again.
class Reservations {
public:
    using Terms = google::protobuf::RepeatedPtrField<v1::Reservation>;

    struct Entry {
        v1::Reservation terms;
        TimePoint expires;
        /// The last member who came with it. The member may be gone.
        std::optional<MemberKey> claimant;
        /// Whose seat it has become, or 0.
        PlayerId player = 0;
    };

    /// The roster must outlive this.
    explicit Reservations(const Roster& roster) : roster_(roster) {}

    /// `player` is the one who already has the seat, or 0.
    void add(const v1::Reservation& terms, PlayerId player, TimePoint now);
    [[nodiscard]] bool contains(const v1::Reservation& terms) const;
    /// Each of these returns null if nothing is found.
    [[nodiscard]] Entry* find(const std::string& key, const std::string& sub);
    [[nodiscard]] Entry* claimed_by(MemberKey member);

    /// The player's reservation, if any, is unused again.
    void release(PlayerId player);
    void erase(PlayerId player);
    void clear();
    void expire(TimePoint now);

    /// The seats that the roster does not count yet.
    [[nodiscard]] std::size_t unused_count() const;
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] bool is_empty() const { return entries_.empty(); }
    /// How often one has been added or has ended.
    [[nodiscard]] std::uint64_t change_count() const { return change_count_; }

    void save(v1::Checkpoint& checkpoint) const;
    /// Follows the restoring of the seats. The lifetimes start again. Throws if the checkpoint is damaged.
    void restore(const v1::Checkpoint& checkpoint, TimePoint now);

private:
    const Roster& roster_;
    std::vector<Entry> entries_;
    std::uint64_t change_count_ = 0;
};

}  // namespace tickwire
