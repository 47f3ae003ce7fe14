#pragma once

#include <tickwire/closure.hpp>
#include <tickwire/time.hpp>

#include <optional>
#include <string>

namespace tickwire {

/// Decides when a room stops for a handover, and when and why it ends.
///
///     open ──► stopping ──► stopped
///       └─────────┴────────────┴──► closing ──► closed
///
/// A room that empties goes straight to `deserted`, or from `closing` to `closed`. An error makes any room
/// `failed`. A room that is kept stops instead of being deserted or closed: it is handed over to whichever
/// simulation gets the next join.
class Lifecycle {
public:
    /// How long a handover waits for the Game's background work.
    static constexpr Duration max_job_wait = std::chrono::seconds{2};

    enum class Phase {
        open,
        /// A handover was requested. The room runs until a snapshot with no background work unfinished.
        stopping,
        /// Ready to be handed over: its state is what the clients last saw.
        stopped,
        /// The game has asked to close. The room runs until its next snapshot, and takes no new players.
        closing,
        /// Ended at the game's request.
        closed,
        /// Ended because it was empty.
        deserted,
        /// Ended by an error in the game.
        failed,
    };

    void request_stop(TimePoint now);
    /// Stops without another snapshot. A room that is closing closes.
    void stop_now();
    /// The first reason counts. An immediate close does not wait for a last snapshot.
    void request_close(const std::string& reason, bool is_immediate);
    /// The game will not have a new room's options.
    void refuse(std::string reason);
    void fail(std::string cause);
    /// From now on the room is kept, unless `discard` is or was called.
    void keep() { is_worth_keeping_ = true; }
    void discard() { is_discarded_ = true; }
    /// For a kept room that is `closing`. The game cannot close it again.
    void stop_instead_of_closing(TimePoint now);

    /// `may_stop` is false while a host has yet to save the room as it is.
    void handle_snapshot(bool has_unfinished_jobs, bool may_stop, TimePoint now);
    /// Ends or stops the room once it has been empty for `linger`.
    void handle_occupancy(bool is_empty, Duration linger, TimePoint now);

    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] bool is_kept() const { return is_worth_keeping_ && !is_discarded_; }
    [[nodiscard]] bool is_discarded() const { return is_discarded_; }
    [[nodiscard]] bool has_ended() const {
        return phase_ == Phase::closed || phase_ == Phase::deserted || phase_ == Phase::failed;
    }
    [[nodiscard]] bool is_ending() const { return has_ended() || phase_ == Phase::closing; }
    [[nodiscard]] bool is_ticking() const { return !has_ended() && phase_ != Phase::stopped; }

    /// What the members are told, once the room has ended.
    [[nodiscard]] Closure closure() const { return {code_, reason_}; }
    /// The error, for the log, once the room has failed.
    [[nodiscard]] const std::string& failure() const { return failure_; }

private:
    Phase phase_ = Phase::open;
    /// While `stopping`: from then on, unfinished background work is not waited for.
    TimePoint stop_deadline_{};
    std::optional<TimePoint> empty_since_;
    bool is_worth_keeping_ = false;
    bool is_discarded_ = false;
    bool has_stopped_instead_of_closing_ = false;
    CloseCode code_ = CloseCode::room_closed;
    std::string reason_;
    std::string failure_;
};

}  // namespace tickwire
