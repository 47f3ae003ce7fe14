#pragma once

#include "services/simulation/checkpoint/membership_coding.hpp"

#include <vector>

namespace tickwire {

/// What a room needs of a driver whose rules run elsewhere. Such rules save and restore in their own time,
/// and can be lost while the room lives.
class HostDriver {
public:
    virtual ~HostDriver() = default;

    /// `Driver::save` has a new checkpoint, which belongs to the snapshot just taken. At any other time it
    /// has none.
    [[nodiscard]] virtual bool has_new_save() const = 0;
    /// Makes the room's present seats those that the rules knew of when they made that save. A player who has
    /// left since has a seat with no token.
    virtual void rewind_seats(std::vector<SavedSeat>& seats) const = 0;

    /// Starts a handover. It may be repeated.
    virtual void request_stop() = 0;
    /// The new save is the room's last, and lacks no call.
    [[nodiscard]] virtual bool may_stop() const = 0;

    /// The rules have reported on the room without refusing its options, here or before it was saved.
    [[nodiscard]] virtual bool has_accepted_room() const = 0;
    /// The rules have yet to confirm `Driver::restore`.
    [[nodiscard]] virtual bool is_restoring() const = 0;
    /// The rules are gone, and the room should go on elsewhere from its last save, if it has one.
    [[nodiscard]] virtual bool is_lost() const = 0;
    /// How long the rules have lately taken to answer a Turn.
    [[nodiscard]] virtual Duration answer_time() const = 0;
};

}  // namespace tickwire
