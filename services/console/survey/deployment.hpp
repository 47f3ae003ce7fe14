#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/subjects.hpp"

#include <tickwire/v1/console.pb.h>

#include <map>
#include <set>
#include <vector>

namespace tickwire {

/// Surveys the threads of a deployment for as long as it lives, and keeps the latest whole answer of each.
class Deployment {
public:
    static constexpr Duration survey_interval = std::chrono::seconds{1};
    static constexpr Duration silent_after = std::chrono::seconds{3};
    static constexpr Duration forget_after = std::chrono::seconds{10};

    struct Thread {
        /// Empty until an answer is whole.
        std::vector<v1::SurveyAnswer> answer;
        TimePoint last_heard{};
        /// It has not answered for `silent_after`. Its traffic then counts as ended. Its rooms stay, since
        /// one of them may be the cause.
        bool is_silent = false;
        /// The parts so far of a later answer.
        std::vector<v1::SurveyAnswer> incoming;
    };

    /// The connections to a room, or of a process. Bytes are for each second.
    struct Traffic {
        void add(const v1::SurveyAnswer::Traffic& more);
        /// The mean. Empty if no connection has a known round trip.
        [[nodiscard]] std::optional<double> round_trip_ms() const;

        std::uint64_t connections = 0;
        double sent_bytes = 0;
        double received_bytes = 0;
        std::uint64_t round_trips = 0;
        double round_trip_sum_ms = 0;
        double longest_round_trip_ms = 0;
    };

    /// A room as its owner and all its gateways see it.
    struct Room {
        const v1::SurveyAnswer::Room* info = nullptr;
        const Thread* owner = nullptr;
        Traffic traffic;
    };

    /// `id` is unique among the consoles on the bus.
    Deployment(Bus& bus, std::uint64_t id, TimePoint now);
    Deployment(const Deployment&) = delete;
    Deployment& operator=(const Deployment&) = delete;

    /// Sends a survey if one is due, or if a room has come into focus. Returns whether what the accessors
    /// give has changed, which happens only here.
    bool advance(const std::set<RoomAddress>& focuses, TimePoint now);

    /// The next `advance` sends a survey.
    void survey_soon() { next_survey_ = {}; }

    /// Whether any thread has ever answered.
    [[nodiscard]] bool has_answers() const { return has_answers_; }
    [[nodiscard]] const std::map<std::uint64_t, Thread>& threads() const { return threads_; }
    /// In order of game, then name.
    [[nodiscard]] const std::vector<Room>& rooms() const { return rooms_; }
    /// Null if no thread runs the room.
    [[nodiscard]] const Room* find(const RoomAddress& address) const;

private:
    void handle_answer(std::string_view payload, TimePoint now);
    void survey(TimePoint now);
    /// Silent threads are not waited for.
    [[nodiscard]] bool have_all_answered() const;
    /// Returns whether any thread has answered, fallen silent or been forgotten.
    bool update_threads(TimePoint now);
    void merge_rooms();

    Bus& bus_;
    std::uint64_t id_;
    std::uint64_t serial_;
    TimePoint next_survey_{};
    bool has_surveyed_ = false;
    bool has_answers_ = false;
    std::set<RoomAddress> focuses_;
    std::map<std::uint64_t, Thread> threads_;
    /// Points into the threads' answers.
    std::vector<Room> rooms_;
    std::unique_ptr<Bus::Subscription> answers_;
};

}  // namespace tickwire
