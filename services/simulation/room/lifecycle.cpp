#include "services/simulation/room/lifecycle.hpp"

#include <utility>

namespace tickwire {

void Lifecycle::request_stop(TimePoint now) {
    if (phase_ != Phase::open) return;
    phase_ = Phase::stopping;
    stop_deadline_ = now + max_job_wait;
}

void Lifecycle::stop_now() {
    if (!has_ended()) phase_ = phase_ == Phase::closing ? Phase::closed : Phase::stopped;
}

void Lifecycle::request_close(const std::string& reason, bool is_immediate) {
    if (has_ended() || (has_stopped_instead_of_closing_ && is_kept() && !is_immediate)) return;
    if (phase_ != Phase::closing) reason_ = reason;
    phase_ = is_immediate ? Phase::closed : Phase::closing;
}

void Lifecycle::refuse(std::string reason) {
    if (has_ended()) return;
    code_ = CloseCode::refused;
    reason_ = std::move(reason);
    phase_ = Phase::closed;
}

void Lifecycle::fail(std::string cause) {
    // The cause may hold things that players should not see.
    if (!has_ended()) reason_ = "the game failed; the server's log says why";
    failure_ = std::move(cause);
    phase_ = Phase::failed;
}

void Lifecycle::stop_instead_of_closing(TimePoint now) {
    has_stopped_instead_of_closing_ = true;
    phase_ = Phase::open;
    request_stop(now);
}

void Lifecycle::handle_snapshot(bool has_unfinished_jobs, bool may_stop, TimePoint now) {
    if (phase_ == Phase::closing) phase_ = Phase::closed;
    if (phase_ == Phase::stopping && may_stop && (!has_unfinished_jobs || now >= stop_deadline_))
        phase_ = Phase::stopped;
}

void Lifecycle::handle_occupancy(bool is_empty, Duration linger, TimePoint now) {
    empty_since_ = is_empty ? std::optional{empty_since_.value_or(now)} : std::nullopt;
    if (has_ended() || !empty_since_ || now - *empty_since_ < linger) return;
    if (is_kept()) return request_stop(now);
    reason_ = "the room was empty";
    phase_ = phase_ == Phase::closing ? Phase::closed : Phase::deserted;
}

}  // namespace tickwire
