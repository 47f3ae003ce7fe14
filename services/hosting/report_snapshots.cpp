#include "services/hosting/report_snapshots.hpp"

#include "services/simulation/world/state_writer.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tickwire {

void ReportSnapshots::handle_turn(Frame frame, Players& players) {
    SentTurn& turn = unanswered_.emplace_back(SentTurn{frame});
    for (auto& [id, entry] : players) entry.inbox.write_progress(turn.personals[id]);
}

void ReportSnapshots::handle_report(const v1::Report& report) {
    if (unanswered_.empty()) throw std::runtime_error("a Report came that answers no Turn");
    reported_ = read_state(report, schema_, max_entities_);
    answered_ = std::move(unanswered_.front());
    unanswered_.pop_front();
}

std::optional<Frame> ReportSnapshots::oldest_unanswered() const {
    if (unanswered_.empty()) return std::nullopt;
    return unanswered_.front().frame;
}

void ReportSnapshots::take_state(v1::State& state) {
    const ReportedState reported = std::exchange(reported_, std::nullopt).value();
    StateWriter writer{schema_, answered_.frame, reported.room, state};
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

void ReportSnapshots::write_personal(Players::Entry& entry, v1::Personal& personal) {
    // A player who joined after the Turn was sent has no personal part yet.
    if (const auto found = answered_.personals.find(entry.player.id); found != answered_.personals.end())
        personal = found->second;
}

}  // namespace tickwire
