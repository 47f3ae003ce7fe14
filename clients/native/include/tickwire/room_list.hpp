#pragma once

#include <tickwire/lobby_options.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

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
