#pragma once

#include "clients/core/events/change_feed.hpp"
#include "clients/core/events/event_inbox.hpp"
#include "clients/core/events/event_outbox.hpp"
#include "clients/core/events/pending_requests.hpp"
#include "clients/core/ownership/owned_entities.hpp"
#include "clients/core/prediction/avatar_predictor.hpp"
#include "clients/core/prediction/local_player.hpp"
#include "clients/core/prediction/world_prediction.hpp"
#include "clients/core/snapshots/camera.hpp"
#include "clients/core/snapshots/continuity.hpp"
#include "clients/core/snapshots/interest_filter.hpp"
#include "clients/interpolation/smoother.hpp"

#include <optional>

namespace tickwire {

/// A client's time in one room, from its first Welcome on and across any number of connections and epochs.
class RoomSession {
public:
    /// `room` is the Welcome's. It must have been checked, and the smoothing against its schema. The options
    /// must outlive this.
    RoomSession(RoomInfo room, const wire::Welcome& welcome, const ClientOptions& options);

    RoomSession(const RoomSession&) = delete;
    RoomSession& operator=(const RoomSession&) = delete;

    /// A later Welcome, checked likewise. `starts_over` says that the Welcome answers no resume, so that
    /// nothing sent before it counts.
    void handle_welcome(RoomInfo room, const wire::Welcome& welcome, bool starts_over = false);
    /// Returns whether the snapshot could be decoded.
    [[nodiscard]] bool handle_snapshot(const wire::Snapshot& snapshot, Duration round_trip, TimePoint now);
    void handle_unreadable();

    const Scene& draw(const Prediction& prediction, Duration round_trip, TimePoint now);
    /// For a room that has dismissed the client: the next scene shows the newest state, with no delay.
    void skip_to_end(TimePoint now);
    /// For a connection that has ended: takes no input, and holds back no event.
    const Scene& draw_last(TimePoint now);

    /// News is kept from now on. It starts with the whole state, and the events that no scene has shown.
    void listen(Listening listening);
    [[nodiscard]] bool has_news() const { return inbox_.has_news() || (feed_ && feed_->has_pending()); }
    [[nodiscard]] News take_news();

    [[nodiscard]] Controls& controls() { return controls_; }
    void set_camera(Vec2 place) { camera_.set(place); }
    [[nodiscard]] std::optional<Error> send(const Record& event) {
        return epoch_.outbox.add(event, room_.schema);
    }

    [[nodiscard]] std::optional<Error> request(RequestId id, const Record& args, TimePoint deadline);
    [[nodiscard]] PendingRequests& requests() { return requests_; }
    [[nodiscard]] const PendingRequests& requests() const { return requests_; }

    [[nodiscard]] OwnedEntities& owned() { return owned_; }
    void upload(TimePoint now) { owned_.upload(epoch_.outbox, room_.schema, now); }
    [[nodiscard]] TimePoint next_upload() const { return owned_.deadline(epoch_.outbox); }

    [[nodiscard]] bool has_unsent() const {
        return epoch_.player.has_unsent() || epoch_.outbox.has_unsent() || camera_.has_unsent();
    }
    [[nodiscard]] bool has_urgent_input() const { return epoch_.player.has_urgent_input(); }
    void write(wire::Update& update);
    [[nodiscard]] bool has_unconfirmed_events() const { return epoch_.outbox.size() > 0; }
    /// Whether a state has arrived, in any epoch.
    [[nodiscard]] bool can_draw() const { return can_draw_; }

    [[nodiscard]] const RoomInfo& room() const { return room_; }
    [[nodiscard]] EntityId avatar() const { return world_ ? world_->avatar().value_or(avatar_) : avatar_; }
    [[nodiscard]] wire::Resume resume(std::uint32_t attempt = 0) const {
        return {token_, epoch_.number, inbox_.last_event(), attempt, takeovers_};
    }
    /// What the last scene has written.
    [[nodiscard]] const SceneWrites& scene_writes() const {
        return world_ ? world_->writes() : smoother_.writes();
    }
    [[nodiscard]] Smoother& smoother() { return smoother_; }
    [[nodiscard]] const Smoother& smoother() const { return smoother_; }
    [[nodiscard]] const Continuity& continuity() const { return continuity_; }
    [[nodiscard]] std::uint64_t corrections() const { return corrections_ + owned_.corrections(); }

private:
    /// The state that a new epoch resets.
    struct Epoch {
        Epoch(const wire::Welcome& welcome, const RoomInfo& room);

        std::uint64_t number;
        SnapshotDecoder decoder;
        InterestFilter interest;
        LocalPlayer player;
        AvatarPredictor avatar_predictor;
        EventOutbox outbox;
        bool has_state = false;
    };

    /// Takes the Welcome's schema and rates. The scene keeps the old ones until the next state.
    void handle_new_schema(RoomInfo room, const wire::Welcome& welcome);
    /// Every change of the state comes through here. Returns false if some values could not be drawn: those
    /// entities, or the room, are left as they were, and the rest is taken.
    [[nodiscard]] bool handle_changes(StateChanges changes, TimePoint now);
    void play(const Prediction& prediction, Duration round_trip, TimePoint now);
    void end_previous_epoch(StateChanges& first) const;

    const ClientOptions& options_;
    RoomInfo room_;
    std::string token_;
    std::uint32_t takeovers_ = 0;
    Epoch epoch_;
    Controls controls_;
    bool rewinds_ = false;
    EventInbox inbox_;
    PendingRequests requests_;
    Smoother smoother_;
    /// Empty while nobody listens for changes.
    std::optional<ChangeFeed> feed_;
    Continuity continuity_{room_};
    Camera camera_{room_.schema.view};
    OwnedEntities owned_{room_.schema};
    RoomOrigin origin_;
    /// Null until the world is first predicted. From then on it makes every scene.
    std::unique_ptr<WorldPrediction> world_;
    /// Like the scene, this is kept from an old epoch until the new epoch's first state.
    EntityId avatar_ = 0;
    std::uint64_t corrections_ = 0;
    /// The smoother still has an earlier schema, or earlier rates.
    bool is_smoother_outdated_ = false;
    bool can_draw_ = false;
    /// As the last snapshot says, and as the last drawn frame has decided.
    bool are_inputs_ignored_ = false;
    bool skips_inputs_ = false;
};

}  // namespace tickwire
