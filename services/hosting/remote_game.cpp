#include "services/hosting/remote_game.hpp"

#include <stdexcept>
#include <utility>

namespace tickwire {

RemoteGame::RemoteGame(const HostedGame& game, DriverOptions options, HostLink& link)
    : schema_(game.definition.schema),
      options_(std::move(options)),
      link_(link),
      number_(++link.last_room),
      writer_(schema_, options_.rates, game.admits),
      state_(schema_, options_, {}),
      snapshots_(state_, options_.max_entities) {
    writer_.open(options_.room_name, options_.first_id);
    link_.rooms.emplace(number_, this);
}

RemoteGame::~RemoteGame() {
    link_.rooms.erase(number_);
    // The unsent calls usually include the last player's Leave.
    if (error_.empty() && writer_.turn().calls_size() > 0) send_turn();
    v1::HostNotice notice;
    notice.mutable_room_closed()->set_room(number_);
    notice.mutable_room_closed()->set_error(error_);
    link_.send(notice);
}

void RemoteGame::handle_report(const v1::Report& report) {
    snapshots_.handle_report(report);
    for (const v1::Report::Answer& answer : report.answers()) writer_.handle_answer(answer);
    read_commands(report, schema_, commands_);
}

void RemoteGame::abandon(const std::string& reason) {
    commands_.emplace_back(command::Close{.reason = reason, .is_immediate = true});
}

Duration RemoteGame::unanswered_time() const {
    return options_.rates.duration_of(frame_ - snapshots_.oldest_unanswered().value_or(frame_));
}

void RemoteGame::handle_connection_change(const Player& player) {
    writer_.set_connected(player.id, player.is_connected);
}

void RemoteGame::skip_to(Frame frame) {
    frame_ = frame;
    writer_.begin_frame(frame);
    next_turn_ = snapshot_after(frame, options_.rates);
}

bool RemoteGame::begin_frame(Frame frame) {
    frame_ = frame;
    writer_.begin_frame(frame);
    if (unanswered_time() <= window + options_.rates.send_interval()) return true;
    if (writer_.turn().ByteSizeLong() > max_turn_bytes)
        throw std::runtime_error("too much has happened while the host did not answer");
    return false;
}

void RemoteGame::end_frame(Players& players) {
    if (frame_ < next_turn_) return;
    next_turn_ = snapshot_after(frame_, options_.rates);
    snapshots_.handle_turn(frame_, players);
    send_turn();
}

void RemoteGame::take_snapshot(Players& players, const std::function<void(const ChangeLog::Changes&)>& read) {
    snapshots_.finish(players);
    state_.take_snapshot(read);
}

void RemoteGame::restore(const v1::Checkpoint& /*checkpoint*/, std::span<Player* const> /*players*/) {
    throw std::runtime_error("it is of a game that was built in, and this one has a host");
}

void RemoteGame::send_turn() {
    v1::HostNotice notice;
    notice.mutable_turn()->Swap(&writer_.turn());
    notice.mutable_turn()->set_room(number_);
    link_.send(notice);
}

}  // namespace tickwire
