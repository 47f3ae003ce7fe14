#include "services/gateway/lists/room_query.hpp"

#include "proto/model/room_texts.hpp"

#include <tickwire/limits.hpp>

#include <boost/url/parse.hpp>
#include <boost/url/url_view.hpp>

#include <algorithm>
#include <charconv>
#include <tuple>

namespace tickwire {
namespace {

constexpr std::string_view filter_prefix = "filter.";

std::optional<std::size_t> limit_in(std::string_view text) {
    std::size_t limit = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), limit);
    if (end != text.data() + text.size() || limit < 1 || limit > limits::page_rooms) return std::nullopt;
    return limit;
}

std::optional<RoomAddress> address_in(const std::string& text) {
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) return std::nullopt;
    RoomAddress address{text.substr(0, slash), text.substr(slash + 1)};
    if (!is_valid_name(address.game) || !is_valid_name(address.room)) return std::nullopt;
    return address;
}

}  // namespace

bool RoomQuery::selects(const CatalogEntry& entry) const {
    const RoomListing& listing = entry.listing;
    return (has_unlisted || !entry.is_unlisted) && (game.empty() || listing.game == game) &&
           (!room || listing.name == *room) &&
           std::tie(listing.game, listing.name) > std::tie(after.game, after.room) &&
           matches(filter, listing.metadata);
}

void RoomQuery::narrow_to(const VerifiedToken& token) {
    if (const auto claim = token.claims.find("game"); claim != token.claims.end()) {
        if (game.empty()) game = claim->second;
        if (game.empty() || game != claim->second) limit = 0;
    }
    if (const auto claim = token.claims.find("room"); claim != token.claims.end()) room = claim->second;
}

bool operator<(const RoomQuery& a, const RoomQuery& b) {
    return std::tie(a.game, a.room, a.filter, a.after, a.limit) <
           std::tie(b.game, b.room, b.filter, b.after, b.limit);
}

std::variant<ListRequest, Error> parse_list_request(std::string_view text) {
    // In a query, "+" stands for a space. Boost.URL's versions disagree on that.
    std::string target = "/?";
    for (const char letter : text) letter == '+' ? target.append("%20") : target.append(1, letter);
    const auto url = boost::urls::parse_origin_form(target);
    if (!url) return Error{"the query is malformed"};

    ListRequest request;
    RoomQuery& query = request.query;
    for (const auto& parameter : url->params()) {
        const std::string& value = parameter.value;
        if (parameter.key == "game") {
            // A longer name selects nothing either.
            query.game = value.substr(0, limits::name_length + 1);
        } else if (parameter.key == "token") {
            request.token = value;
        } else if (parameter.key.starts_with(filter_prefix)) {
            query.filter[parameter.key.substr(filter_prefix.size())] = value;
        } else if (parameter.key == "limit") {
            query.limit = limit_in(value);
            if (!query.limit)
                return Error{"the limit must be from 1 to " + std::to_string(limits::page_rooms)};
        } else if (parameter.key == "after") {
            const std::optional<RoomAddress> after = address_in(value);
            if (!after) return Error{"after must name a room, as GAME/ROOM"};
            query.after = *after;
        }
    }
    if (auto error = check_filter(query.filter)) return *std::move(error);
    return request;
}

std::optional<Error> authorize_list(RoomQuery& query, std::string_view token, const VerifyToken& verify) {
    if (!verify) return std::nullopt;
    const TokenResult result = verify(token);
    if (const auto* error = std::get_if<Error>(&result)) return *error;
    if (std::get<VerifiedToken>(result).has_expired) return Error{"the token has expired"};
    query.narrow_to(std::get<VerifiedToken>(result));
    return std::nullopt;
}

std::vector<const RoomListing*> find_rooms(const Catalog& catalog, const RoomQuery& query) {
    std::vector<const RoomListing*> rooms;
    for (const CatalogEntry& entry : catalog.after(std::max(query.after, RoomAddress{query.game}))) {
        if (rooms.size() == query.limit || (!query.game.empty() && entry.listing.game != query.game)) break;
        if (query.selects(entry)) rooms.push_back(&entry.listing);
    }
    return rooms;
}

}  // namespace tickwire
