#include "services/hosting/remote_game.hpp"

#include "proto/model/picture.hpp"
#include "proto/model/room_texts.hpp"
#include "services/hosting/report.hpp"
#include "services/hosting/report_state.hpp"
#include "services/hosting/restore_writer.hpp"
#include "services/simulation/checkpoint/timer_coding.hpp"
#include "services/simulation/checkpoint/world_coding.hpp"

#include <stdexcept>
#include <utility>

namespace tickwire {
namespace {

/// Only an input with a button down claims positions.
Duration history_length(const GameDefinition& game) {
    return std::ranges::any_of(game.schema.input.slots(), is_button) ? game.max_rewind : Duration{};
}

}  // namespace

RemoteGame::RemoteGame(const HostedGame& game, DriverOptions options, HostLink& link)
    : game_(game),
      options_(std::move(options)),
      link_(link),
      number_(++link.last_room),
      state_(game.definition.schema, options_, history_length(game.definition)),
      writer_(game, state_),
      saves_(game) {
    writer_.open(options_);
    link_.rooms.emplace(number_, this);
}

RemoteGame::~RemoteGame() {
    link_.rooms.erase(number_);
    // The unsent calls usually include the last player's Leave.
    if (error_.empty() && writer_.has_calls() && !is_restoring_) send_turn(false);
    v1::HostNotice notice;
    notice.mutable_room_closed()->set_room(number_);
    notice.mutable_room_closed()->set_error(error_);
    link_.send(notice);
}

void RemoteGame::handle_report(const v1::Report& report) {
    const Duration waited = unanswered_time();
    const bool is_late = waited > window + options_.rates.send_interval();
    snapshots_.handle_answer();
    snapshots_.handle_delay(is_late);
    // Without a Turn's own time, the frames that it has waited are the next best.
    answer_time_ = turn_sent_ ? link_.now - *std::exchange(turn_sent_, {}) : waited;
    if (report.has_restore_failure())
        throw std::runtime_error(report.restore_failure().substr(0, limits::string_bytes));
    if (report.has_options_refusal()) return refuse_options(report.options_refusal());
    read_rules(report);
    if (!report.metadata().empty()) state_.world().set_metadata(to_text_map(report.metadata()));
    write_report(report, rules(), state_, *players_, ended_);
    saves_.handle_report(report, snapshots_.frame(), state_.world().entities().size());
    writer_.handle_report(report, snapshots_.frame());
    read_commands(report, state_.schema(), commands_);
    is_new_save_ = saves_.saved() != nullptr;
    has_save_ = has_save_ || is_new_save_;
    is_restoring_ = false;
}

void RemoteGame::abandon(const std::string& reason) {
    is_abandoned_ = true;
    if (is_lost()) return;
    commands_.emplace_back(command::Close{.reason = reason, .is_immediate = true});
}

Duration RemoteGame::unanswered_time() const {
    return options_.rates.duration_of(frame_ - snapshots_.oldest_unanswered().value_or(frame_));
}

void RemoteGame::handle_connection_change(const Player& player) {
    writer_.set_connected(player.id, player.is_connected);
}

bool RemoteGame::is_busy() const {
    return is_woken_ || writer_.has_calls() || snapshots_.oldest_unanswered() || saves_.is_behind();
}

bool RemoteGame::may_stop() const {
    return is_new_save_ && saves_.has_last_save() && saves_.is_moving(frame_) && !writer_.has_calls();
}

bool RemoteGame::is_lost() const {
    if (is_abandoned_) return has_save_ || link_.is_closing;
    return link_.is_closing && has_reported_ && !is_restoring_ && !saves_.saves();
}

void RemoteGame::skip_to(Frame frame) {
    // A later Turn must not start with the ticks from before the sleep.
    if (!writer_.has_calls()) writer_.take_turn();
    frame_ = frame;
    writer_.begin_frame(frame);
    next_turn_ = snapshot_after(frame, options_.rates);
}

bool RemoteGame::begin_frame(Frame frame) {
    frame_ = frame;
    writer_.begin_frame(frame);
    writer_.hold_admissions(saves_.is_moving(frame));
    if (is_restoring_) {
        send_restore_if_possible();
        return false;
    }
    const bool is_keeping_up = unanswered_time() <= window + options_.rates.send_interval() &&
                               snapshots_.has_space() &&
                               !(snapshots_.oldest_unanswered() && link_.is_backed_up());
    if (is_keeping_up && !saves_.awaits_last_save()) return true;
    if (writer_.turn_bytes() > max_turn_bytes)
        throw std::runtime_error("too much has happened while the host did not answer");
    return false;
}

void RemoteGame::end_frame(Players& players) {
    if (frame_ < next_turn_) return;
    next_turn_ = snapshot_after(frame_, options_.rates);
    if (is_woken_ || writer_.has_calls() || (rules().has_apply_input && !players.is_empty()) ||
        saves_.wants_turn(frame_))
        return begin_turn(frame_);
    writer_.take_turn();
    // The state cannot have changed, but the room has inputs to confirm and must come to rest.
    if (snapshots_.oldest_unanswered()) return;
    is_new_save_ = false;
    snapshots_.handle_turn(frame_, players);
    snapshots_.handle_answer();
}

void RemoteGame::take_snapshot(Players& /*players*/,
                               const std::function<void(const ChangeLog::Changes&)>& read) {
    snapshots_.handle_snapshot();
    state_.begin_frame(snapshots_.frame());
    state_.end_frame();
    state_.take_snapshot(read);
}

std::optional<v1::Checkpoint> RemoteGame::save() const {
    if (!is_new_save_) return std::nullopt;
    v1::Checkpoint checkpoint;
    checkpoint.set_host_save(*saves_.saved());
    save_timers(writer_.fired_timers(), checkpoint);
    return checkpoint;
}

void RemoteGame::restore(const v1::Checkpoint& checkpoint, std::span<Player* const> players) {
    if (!checkpoint.has_host_save())
        throw std::runtime_error("it is of a game that was built in, and this one has a host");
    if (game_.revision < saving_revision)
        throw std::runtime_error("its host's revision of the protocol is too old to restore a room");
    is_restoring_ = has_save_ = true;
    // A host that has gone while the room was being claimed leaves the save as it is.
    commands_.clear();
    restore_world(checkpoint, state_);
    frame_ = state_.world().frame();
    write_restore(state_, players, *options_.timers, writer_.restore_call());
    writer_.restore_call().set_saved(checkpoint.host_save());
    if (writer_.turn_bytes() > game_.max_message_bytes()) {
        throw std::runtime_error("it takes " + std::to_string(writer_.turn_bytes()) +
                                 " bytes, and a message to a host at most " +
                                 std::to_string(game_.max_message_bytes()));
    }
    send_restore_if_possible();
}

void RemoteGame::refuse_options(const std::string& reason) {
    if (has_accepted_room())
        throw std::runtime_error("only a new room's first Report can refuse its options");
    if (!game_.admits) throw std::runtime_error("refusing options needs a Declaration with admits");
    commands_.emplace_back(command::RefuseOptions{reason});
}

void RemoteGame::read_rules(const v1::Report& report) {
    const bool is_first = !std::exchange(has_reported_, true);
    if (!report.has_rules()) return;
    const v1::Report::Rules& reported = report.rules();
    if (!is_first && reported.can_see() != rules().has_can_see)
        throw std::runtime_error("only a room's first Report can say whether it has can_see");
    if (reported.can_see() && !game_.admits)
        throw std::runtime_error("rules with can_see need a Declaration with admits");
    writer_.set_rules({reported.tick(), reported.apply_input(), reported.can_see()});
}

void RemoteGame::begin_turn(Frame frame) {
    if (!snapshots_.oldest_unanswered()) turn_sent_ = link_.now;
    snapshots_.handle_turn(frame, *players_);
    if (writer_.has_seat_change()) saves_.handle_seat_change(frame);
    send_turn(saves_.handle_turn(frame, *players_));
}

void RemoteGame::send_restore_if_possible() {
    if (!snapshots_.oldest_unanswered() && !link_.is_backed_up()) begin_turn(state_.world().frame());
}

void RemoteGame::send_turn(bool asks_for_save) {
    is_woken_ = false;
    v1::HostNotice notice;
    *notice.mutable_turn() = writer_.take_turn();
    notice.mutable_turn()->set_room(number_);
    notice.mutable_turn()->set_save(asks_for_save);
    link_.send(notice);
}

}  // namespace tickwire
