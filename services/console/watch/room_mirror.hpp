#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/fragments.hpp"
#include "services/bus/subjects.hpp"
#include "services/console/watch/cost_meter.hpp"

#include <tickwire/room_info.hpp>

namespace tickwire {

/// Keeps a copy of a room's state, secrets included, by overhearing what the room publishes for its gateways.
/// It sends the room nothing, so it neither opens the room, nor wakes it, nor counts as a member.
class RoomMirror {
public:
    struct State {
        State(RoomInfo of, std::uint64_t owner_epoch)
            : info(std::move(of)), epoch(owner_epoch), replica(info.schema, /*is_governed=*/false) {}

        RoomInfo info;
        std::uint64_t epoch;
        Replica replica;
        /// Made once the replica has its first publication.
        std::optional<CostMeter> meter;
    };

    /// `id` is unique among the watches on the bus.
    RoomMirror(Bus& bus, RoomAddress address, std::uint64_t id);
    RoomMirror(const RoomMirror&) = delete;
    RoomMirror& operator=(const RoomMirror&) = delete;

    /// What a survey has found. It uncovers a lost publication that no other follows.
    void expect(std::uint64_t epoch, std::uint64_t published);
    /// Asks for the whole state, if it is needed and was not asked for a moment ago.
    void advance(TimePoint now);

    [[nodiscard]] const RoomAddress& address() const { return address_; }
    /// Null until the room has answered.
    [[nodiscard]] const State* state() const { return state_.get(); }
    /// Rises with each change of the state.
    [[nodiscard]] std::uint64_t version() const { return version_; }

private:
    void handle_room_message(std::string_view payload, TimePoint now);
    void handle_inspection(std::string_view payload, TimePoint now);
    /// Returns false if the message has a publication that cannot follow the state.
    bool apply(const v1::RoomMessage& message, TimePoint now);

    Bus& bus_;
    RoomAddress address_;
    std::uint64_t id_;
    std::unique_ptr<State> state_;
    std::uint64_t version_ = 0;
    bool needs_whole_state_ = true;
    std::uint64_t requests_ = 0;
    TimePoint next_request_{};
    /// The latest publications that could not be applied. They may have overtaken the whole state.
    std::deque<v1::RoomMessage> early_;
    FragmentJoiner room_fragments_;
    FragmentJoiner inspection_fragments_;
    std::unique_ptr<Bus::Subscription> room_messages_;
    std::unique_ptr<Bus::Subscription> inspections_;
};

}  // namespace tickwire
