#include "services/hosting/report_snapshots.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tickwire {

void ReportSnapshots::handle_turn(Frame frame, Players& players) {
    SentTurn& turn = unanswered_.emplace_back(SentTurn{frame});
    for (auto& [id, entry] : players) entry.inbox.write_progress(turn.progress[id]);
}

void ReportSnapshots::handle_report(const v1::Report& report) {
    if (unanswered_.empty()) throw std::runtime_error("a Report came that answers no Turn");
    replace_state(read_state(report, state_.schema(), max_entities_));
    is_due_ = true;
    answered_ = std::move(unanswered_.front());
    unanswered_.pop_front();
}

std::optional<Frame> ReportSnapshots::oldest_unanswered() const {
    if (unanswered_.empty()) return std::nullopt;
    return unanswered_.front().frame;
}

void ReportSnapshots::finish(Players& players) {
    is_due_ = false;
    state_.begin_frame(answered_.frame);
    state_.end_frame();
    for (auto& [id, entry] : players) {
        const auto avatar = avatars_.find(id);
        entry.player.avatar = avatar != avatars_.end() ? avatar->second : 0;
    }
}

void ReportSnapshots::write_progress(PlayerId player, v1::Personal& personal) const {
    // A player who joined after the Turn was sent has made no progress yet.
    if (const auto found = answered_.progress.find(player); found != answered_.progress.end())
        personal = found->second;
}

void ReportSnapshots::replace_state(ReportedState reported) {
    World& world = state_.world();
    const auto id_of = [](const ReportedState::Item& item) { return item.entity.id(); };
    for (auto next = world.entities().begin(); next != world.entities().end();) {
        if (const EntityId id = next++->first; !std::ranges::binary_search(reported.entities, id, {}, id_of))
            world.despawn(id);
    }
    world.room() = std::move(reported.room);
    avatars_.clear();
    for (auto& [entity, owner, is_avatar, is_always_visible] : reported.entities) {
        const EntityId id = state_.put(std::move(entity)).id();
        state_.set_access(id, {.owner = owner, .is_always_visible = is_always_visible});
        if (is_avatar && !avatars_.emplace(owner, id).second)
            throw std::runtime_error("player " + std::to_string(owner) + " has two avatars");
    }
}

}  // namespace tickwire
