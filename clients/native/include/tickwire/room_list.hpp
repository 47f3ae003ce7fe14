#pragma once

#include <tickwire/room_info.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

struct ListRoomsOptions {
    /// If empty, every game.
    std::string game;
    /// Required if the server has a secret. Only the rooms that the token gives access to are listed.
    std::string token;
    Duration timeout = std::chrono::seconds{10};
    /// Only the rooms whose metadata has these values.
    TextMap filter;
    /// Up to `limits::page_rooms`. With 0, `list_rooms` gives every room, and a `RoomWatch` 100.
    std::size_t limit = 0;
    /// The last room of the previous page. It need not be open any more.
    std::optional<RoomListing> after;
};

/// Lists a server's open rooms in order of game, then name, blocking until the answer arrives. Throws
/// std::invalid_argument for a malformed URL or option, and std::runtime_error, naming the cause, if the
/// request fails.
[[nodiscard]] std::vector<RoomListing> list_rooms(std::string_view url, const ListRoomsOptions& options = {});

/// Follows a page of the list, on a thread of its own. After a first page, it reconnects by itself.
class RoomWatch {
public:
    /// Throws std::invalid_argument, as `list_rooms` does.
    explicit RoomWatch(std::string_view url, const ListRoomsOptions& options = {});
    ~RoomWatch();

    /// The page, if it is the first or has changed since the last call. Never blocks. Once the watch has
    /// failed for good, throws std::runtime_error, naming the cause.
    [[nodiscard]] std::optional<std::vector<RoomListing>> poll();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace tickwire
