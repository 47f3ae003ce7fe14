#include "services/hosting/remote_game.hpp"

#include "services/simulation/world/state_writer.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tickwire {

RemoteGame::RemoteGame(const HostedGame& game, DriverOptions setting, HostLink& link,
                       SimulationStats& counters)
    : Driver(game.definition, setting.rates, counters),
      setting_(std::move(setting)),
      link_(link),
      number_(++link.last_room),
      writer_(schema(), setting_.rates, game.admits),
      next_id_(setting_.first_id) {
    writer_.open(setting_.room_name, setting_.first_id);
    link_.rooms.emplace(number_, this);
}

RemoteGame::~RemoteGame() {
    link_.rooms.erase(number_);
    // The last player's Leave is usually among them.
    if (error_.empty() && writer_.turn().calls_size() > 0) send_calls();
    v1::HostNotice notice;
    notice.mutable_room_closed()->set_room(number_);
    notice.mutable_room_closed()->set_error(error_);
    link_.send(notice);
}

void RemoteGame::handle_report(const v1::Report& report) {
    if (unanswered_.empty()) throw std::runtime_error("a Report came that answers no Turn");
    reported_ = read_state(report, schema(), setting_.max_entities);
    answered_ = std::move(unanswered_.front());
    unanswered_.pop_front();
    for (const v1::Report::Answer& answer : report.answers()) writer_.handle_answer(answer);
    read_commands(report, schema(), commands_);
}

void RemoteGame::abandon(const std::string& reason) {
    commands_.emplace_back(command::Close{.reason = reason, .is_immediate = true});
}

Duration RemoteGame::wait() const {
    return unanswered_.empty() ? Duration{} : setting_.rates.duration_of(frame_ - unanswered_.front().frame);
}

void RemoteGame::set_connected(PlayerId id, bool is_connected) {
    if (seats().at(id).player.is_connected != is_connected) writer_.set_connected(id, is_connected);
    Driver::set_connected(id, is_connected);
}

void RemoteGame::tick(Frame frame) {
    frame_ = frame;
    writer_.begin_frame(frame);
    if (wait() > window + setting_.rates.send_interval()) {
        ++counters().ticks_dropped;
        if (writer_.turn().ByteSizeLong() > max_turn_bytes)
            throw std::runtime_error("too much has happened while the host did not answer");
        return;
    }
    step(frame);
    if (frame < next_turn_) return;
    next_turn_ = snapshot_after(frame, setting_.rates);
    Moment& moment = unanswered_.emplace_back(Moment{frame});
    for (auto& [id, seat] : seats()) seat.write_progress(moment.personals[id]);
    send_calls();
}

void RemoteGame::take_snapshot(v1::State& state) {
    const ReportedState reported = std::exchange(reported_, std::nullopt).value();
    StateWriter writer{schema(), answered_.frame, reported.room, state};
    for (const auto& [entity, owner, is_avatar, is_always_visible] : reported.entities) {
        writer.add(entity, is_always_visible);
        next_id_ = std::max(next_id_, entity.id() + 1);
        const auto found = answered_.personals.find(owner);
        if (found == answered_.personals.end()) continue;
        if (is_avatar && found->second.avatar() != 0)
            throw std::runtime_error("player " + std::to_string(owner) + " has two avatars");
        write_owned(entity, is_avatar, found->second);
    }
}

void RemoteGame::write_personal(PlayerId id, v1::Personal& personal) {
    // One who has joined since that Turn has nothing yet.
    if (const auto found = answered_.personals.find(id); found != answered_.personals.end())
        personal = found->second;
}

void RemoteGame::restore(const v1::Checkpoint& /*checkpoint*/, bool /*was_handed_over*/) {
    throw std::runtime_error("it is of a game that was built in, and this one has a host");
}

void RemoteGame::send_calls() {
    v1::HostNotice notice;
    notice.mutable_turn()->Swap(&writer_.turn());
    notice.mutable_turn()->set_room(number_);
    link_.send(notice);
}

}  // namespace tickwire
