#pragma once

#include "services/gateway/lists/list_json.hpp"
#include "services/gateway/lists/room_query.hpp"

#include <set>

namespace tickwire {

/// One page of a list, kept up to date from the catalog's changes. It searches the catalog only to fill a
/// gap, and then goes on from where it last stopped.
class LivePage {
public:
    /// The query has a limit. Both arguments must outlive the page.
    LivePage(const Catalog& catalog, const RoomQuery& query);

    /// As `Catalog::Listener`.
    void handle_change(const RoomAddress& address, const CatalogEntry* entry);

    /// Empty if the page is as it was at the last call.
    [[nodiscard]] std::optional<ListUpdate> take_changes();
    [[nodiscard]] ListUpdate whole() const;

private:
    void add(const RoomAddress& address);
    void remove(const RoomAddress& address);
    void fill();

    const Catalog& catalog_;
    const RoomQuery& query_;
    /// Every room that the query selects, up to `searched_to_`.
    std::set<RoomAddress> rooms_;
    /// Empty if no later room is selected.
    std::optional<RoomAddress> searched_to_;
    /// The rooms that have changed since `take_changes`, and whether each was on the page then.
    std::map<RoomAddress, bool> changed_;
};

}  // namespace tickwire
