#pragma once

#include "clients/lobby/lobby_core.hpp"

#include <tickwire/lobby_options.hpp>

#include <map>
#include <utility>
#include <vector>

namespace tickwire {

/// Follows a page of the list of rooms. After a first page, it reconnects for as long as it takes.
class RoomWatchCore final : public LobbyCore {
public:
    static constexpr const char* route = "/rooms";
    /// Three times the server's interval between keepalives.
    static constexpr Duration max_silence = std::chrono::seconds{30};
    static constexpr Duration max_retry_delay = std::chrono::seconds{2};

    /// Throws std::invalid_argument for an option that the server would refuse.
    explicit RoomWatchCore(const ListRoomsOptions& options);

    /// The page in order of game, then name, if it is the first or has changed since the last call.
    [[nodiscard]] std::optional<std::vector<RoomListing>> take_page();

private:
    std::string next_request() override { return query_; }
    void handle_answer(std::string_view bytes) override;
    [[nodiscard]] bool retries_first_failure(CloseCode /*code*/) const override { return false; }

    std::string query_;
    /// By game and name. At most `limits::page_rooms`.
    std::map<std::pair<std::string, std::string>, RoomListing> rooms_;
    bool has_news_ = false;
};

}  // namespace tickwire
