#pragma once

#include "services/gateway/rooms/room_link.hpp"

#include <functional>
#include <map>
#include <memory>

namespace tickwire {

/// Gives rooms commands, wherever the rooms run: create, reserve, lock, kick and close. A command is repeated
/// until the room answers, through lost messages and changes of owner.
class RoomCommands {
public:
    static constexpr Duration timeout = std::chrono::seconds{10};
    static constexpr std::size_t max_pending = 10'000;

    struct Outcome {
        /// Empty if all was done. After `unavailable` the command may have been carried out or not, and can
        /// safely be sent again.
        std::optional<Closure> failure;
        /// See `CommandOutcome.was_open`.
        bool was_open = false;
    };

    /// Called once, never inside `send`, and not at all if this is destroyed first. It may call `send`.
    using Done = std::function<void(const Outcome&, TimePoint now)>;

    /// The bus and the directory must outlive this. Rooms take `id` for a gateway's, so no gateway may have
    /// it.
    RoomCommands(Bus& bus, Directory& directory, std::uint64_t id);
    ~RoomCommands();

    /// Commands to one room are carried out in order.
    void send(const RoomAddress& address, v1::RoomCommand command, Done done, TimePoint now);

    /// Call it at least ten times a second.
    void advance(TimePoint now);

    [[nodiscard]] std::size_t pending_count() const { return pending_count_; }

private:
    class Line;

    [[nodiscard]] std::optional<Closure> check(const RoomAddress& address,
                                               const v1::RoomCommand& command) const;

    RoomLink::Context context_;
    std::uint64_t last_command_ = 0;
    std::size_t pending_count_ = 0;
    std::map<RoomAddress, std::unique_ptr<Line>> lines_;
    /// The commands that `send` has refused, whose callers the next `advance` tells.
    std::vector<std::pair<Done, Closure>> refused_;
};

}  // namespace tickwire
