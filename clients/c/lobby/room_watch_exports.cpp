#include "clients/c/lobby/lobby_object.hpp"
#include "clients/lobby/room_watch_core.hpp"

#include <stdexcept>

namespace tickwire::capi {
namespace {

class RoomWatchObject final : public LobbyObject<RoomWatchCore> {
public:
    static constexpr const char* noun = "room watch";

    using LobbyObject::LobbyObject;

    [[nodiscard]] tickwire_room_watch_status status() {
        if (auto page = core.take_page()) lend_page(*std::move(page));
        auto result = connection_status<tickwire_room_watch_status>();
        result.rooms = lent_rooms_.data();
        result.room_count = count_of(lent_rooms_);
        result.page_version = page_version_;
        return result;
    }

private:
    void lend_page(std::vector<RoomListing> page) {
        lent_rooms_.clear();
        lent_metadata_.clear();
        page_ = std::move(page);
        ++page_version_;
        for (const RoomListing& room : page_) {
            std::vector<tickwire_option>& metadata = lent_metadata_.emplace_back();
            for (const auto& [name, value] : room.metadata) metadata.push_back({name.c_str(), value.c_str()});
            lent_rooms_.push_back({.game = room.game.c_str(),
                                   .name = room.name.c_str(),
                                   .metadata = {metadata.data(), count_of(metadata)},
                                   .players = static_cast<std::uint32_t>(room.players),
                                   .capacity = static_cast<std::uint32_t>(room.capacity),
                                   .locked = room.locked});
        }
    }

    std::vector<RoomListing> page_;
    std::uint32_t page_version_ = 0;
    // These point into the page.
    std::vector<std::vector<tickwire_option>> lent_metadata_;
    std::vector<tickwire_room_listing> lent_rooms_;
};

ListRoomsOptions list_options_of(const tickwire_room_watch_options& options) {
    require_within(options.limit, 0, limits::page_rooms, "limit");
    const RoomListing after{.game = text_or_empty(options.after_game),
                            .name = text_or_empty(options.after_name)};
    if (after.game.empty() != after.name.empty())
        fail(TICKWIRE_ERROR_ARGUMENT, "after_game and after_name go together");
    return {.game = text_or_empty(options.game),
            .token = text_or_empty(options.token),
            .timeout = duration_of(options.timeout_us, Duration::max(), "timeout_us"),
            .filter = text_map_of(options.filter, "filter"),
            .limit = static_cast<std::size_t>(options.limit),
            .after = after.game.empty() ? std::nullopt : std::optional{after}};
}

}  // namespace

extern "C" {

tickwire_room_watch_options tickwire_room_watch_options_defaults() {
    return {.timeout_us = ListRoomsOptions{}.timeout.count()};
}

tickwire_result tickwire_room_watch_create(const tickwire_room_watch_options* options,
                                           tickwire_room_watch* watch) {
    return guard([&] {
        auto& result = required(watch, "watch");
        try {
            result = {create<RoomWatchObject>(list_options_of(required(options, "options")))};
        } catch (const std::invalid_argument& error) {
            fail(TICKWIRE_ERROR_ARGUMENT, error.what());
        }
    });
}

tickwire_result tickwire_room_watch_destroy(tickwire_room_watch watch) {
    return guard([&] { lock<RoomWatchObject>(watch.id)->leave(); });
}

tickwire_result tickwire_room_watch_leave(tickwire_room_watch watch) {
    return guard([&] { lock<RoomWatchObject>(watch.id)->core.leave(); });
}

tickwire_result tickwire_room_watch_get_status(tickwire_room_watch watch,
                                               tickwire_room_watch_status* status) {
    return guard([&] {
        auto& result = required(status, "status");
        result = lock<RoomWatchObject>(watch.id)->status();
    });
}

}  // extern "C"
}  // namespace tickwire::capi
