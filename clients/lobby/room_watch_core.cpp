#include "clients/lobby/room_watch_core.hpp"

#include "clients/lobby/list_format.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>
#include <stdexcept>

namespace tickwire {

// A timeout of more than a year could overflow the clock.
RoomWatchCore::RoomWatchCore(const ListRoomsOptions& options)
    : LobbyCore({.first_answer = std::clamp<Duration>(options.timeout, {}, std::chrono::years{1}),
                 .max_silence = max_silence,
                 .max_retry_delay = max_retry_delay}),
      query_(list_query(options, /*includes_token=*/true)) {}

std::optional<std::vector<RoomListing>> RoomWatchCore::take_page() {
    if (!std::exchange(has_news_, false)) return std::nullopt;
    std::vector<RoomListing> page;
    page.reserve(rooms_.size());
    for (const auto& [address, room] : rooms_) page.push_back(room);
    return page;
}

void RoomWatchCore::handle_answer(std::string_view bytes) {
    const ListAnswer answer = parse_list(bytes);
    if (answer.gone) {
        const bool is_keepalive = answer.gone->empty() && answer.rooms.empty();
        if (is_keepalive) return;
        for (const std::string& address : *answer.gone) {
            const std::size_t slash = address.find('/');
            rooms_.erase({address.substr(0, slash), address.substr(slash + 1)});
        }
    } else {
        rooms_.clear();
    }
    for (const RoomListing& room : answer.rooms) rooms_[{room.game, room.name}] = room;

    has_news_ = rooms_.size() <= limits::page_rooms;
    if (!has_news_)
        throw std::runtime_error("its page has more than " + std::to_string(limits::page_rooms) + " rooms");
}

}  // namespace tickwire
