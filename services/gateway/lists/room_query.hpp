#pragma once

#include "services/gateway/rooms/catalog.hpp"
#include "services/tokens/verified_token.hpp"

#include <optional>
#include <string_view>
#include <variant>

namespace tickwire {

/// Which rooms a client wants listed.
struct RoomQuery {
    /// If empty, every game.
    std::string game;
    /// Set for a token that opens only one room.
    std::optional<std::string> room;
    TextMap filter;
    /// The page starts after this room, which need not exist.
    RoomAddress after;
    std::optional<std::size_t> limit;
    /// Only for a back end, which does not watch lists.
    bool has_unlisted = false;

    /// Whether the room is on this page or a later one.
    [[nodiscard]] bool selects(const CatalogEntry& entry) const;
    /// Leaves out the rooms that the token does not open.
    void narrow_to(const VerifiedToken& token);

    friend bool operator==(const RoomQuery&, const RoomQuery&) = default;
    friend bool operator<(const RoomQuery& a, const RoomQuery& b);
};

struct ListRequest {
    RoomQuery query;
    std::string token;
};

/// Reads a URL's query, such as `game=go&filter.mode=duel&limit=20&after=go/a`. Other names are ignored.
[[nodiscard]] std::variant<ListRequest, Error> parse_list_request(std::string_view text);

/// Narrows the query to what the token opens, or returns why the token lists nothing. With an empty `verify`,
/// anyone may list every room.
[[nodiscard]] std::optional<Error> authorize_list(RoomQuery& query, std::string_view token,
                                                  const VerifyToken& verify);

/// In order. The pointers are valid until the catalog changes.
[[nodiscard]] std::vector<const RoomListing*> find_rooms(const Catalog& catalog, const RoomQuery& query);

[[nodiscard]] inline RoomAddress address_of(const RoomListing& room) {
    return {room.game, room.name};
}

}  // namespace tickwire
