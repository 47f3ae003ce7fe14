#include "services/gateway/replica/private_index.hpp"

#include <algorithm>

namespace tickwire {

PrivateIndex::PrivateIndex(const Replica& replica)
    : replica_(replica), is_used_(std::ranges::any_of(replica.kinds(), &KindVisibility::has_private_rows)) {}

void PrivateIndex::update() {
    if (!is_used_) return;
    have_cells_changed_ = false;
    changed_for_owner_.clear();
    changed_for_anyone_.clear();
    for (const auto& [id, before, entity] : replica_.changes()) {
        const Placement* after = entity != nullptr ? &entity->placement : nullptr;
        const bool stays =
            before && after != nullptr && before->cell == after->cell && before->owner == after->owner;
        if (before && !stays) {
            note_change(id, *before);
            set_listed(id, *before, false);
        }
        if (after == nullptr) continue;
        note_change(id, *after);
        if (!stays) set_listed(id, *after, true);
    }
    std::ranges::sort(changed_for_owner_);
}

void PrivateIndex::add_changed(PlayerId player, std::vector<EntityId>& ids) const {
    ids.insert(ids.end(), changed_for_anyone_.begin(), changed_for_anyone_.end());
    for (const auto& [owner, id] :
         std::ranges::equal_range(changed_for_owner_, player, {}, &Ownership::first))
        ids.push_back(id);
}

void PrivateIndex::add_in_cells(std::span<const ChunkId> cells, std::vector<EntityId>& ids) const {
    for (const ChunkId cell : cells) {
        if (const auto found = cells_.find(cell); found != cells_.end())
            ids.insert(ids.end(), found->second.begin(), found->second.end());
    }
}

void PrivateIndex::add_owned(PlayerId player, std::vector<EntityId>& ids) const {
    for (auto next = owned_.lower_bound({player, 0}); next != owned_.end() && next->first == player; ++next)
        ids.push_back(next->second);
}

void PrivateIndex::add_all(std::vector<EntityId>& ids) const {
    for (const auto& [id, entity] : replica_.entities()) {
        if (replica_.kinds()[entity.placement.kind].has_private_rows()) ids.push_back(id);
    }
}

void PrivateIndex::note_change(EntityId id, const Placement& placement) {
    const KindVisibility& kind = replica_.kinds()[placement.kind];
    const bool is_shared = kind.is_shared(placement);
    if (!is_shared && placement.cell != 0) {
        have_cells_changed_ = true;
    } else if (kind.audience == Audience::can_see || (is_shared && kind.can_see_table)) {
        changed_for_anyone_.push_back(id);
    } else if (placement.owner != 0 && (!is_shared || kind.owner_table)) {
        changed_for_owner_.emplace_back(placement.owner, id);
    }
}

void PrivateIndex::set_listed(EntityId id, const Placement& placement, bool is_listed) {
    const KindVisibility& kind = replica_.kinds()[placement.kind];
    if (kind.owner_table && placement.owner != 0) {
        if (is_listed) owned_.emplace(placement.owner, id);
        if (!is_listed) owned_.erase({placement.owner, id});
    }
    if (kind.is_shared(placement) || placement.cell == 0) return;
    std::unordered_set<EntityId>& cell = cells_[placement.cell];
    if (is_listed) cell.insert(id);
    if (!is_listed) cell.erase(id);
    if (cell.empty()) cells_.erase(placement.cell);
}

}  // namespace tickwire
