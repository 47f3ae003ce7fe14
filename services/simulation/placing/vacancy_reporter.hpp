#pragma once

#include "proto/model/member.hpp"
#include "services/bus/bus.hpp"

#include <tickwire/text_map.hpp>

#include <tickwire/v1/placing.pb.h>

#include <map>
#include <vector>

namespace tickwire {

class Room;

/// Tells a game's placer about one simulation's rooms of that game: each when it changes, and all in answer
/// to a survey. It leaves out the rooms that are none of quick join's business.
class VacancyReporter {
public:
    /// The bus must outlive this.
    VacancyReporter(Bus& bus, std::uint64_t simulation, std::string game);
    VacancyReporter(const VacancyReporter&) = delete;
    VacancyReporter& operator=(const VacancyReporter&) = delete;

    /// Call it when the room has run. It is null if it is gone.
    void look_at(const std::string& name, const Room* room);
    /// From now on, no room has a free seat.
    void turn_players_away();
    /// Publishes the changes that have been seen.
    void flush();

private:
    /// Differs whenever the report would, and is cheaper to make.
    struct Summary {
        std::size_t free_seats = 0;
        std::size_t members = 0;
        std::uint64_t seat_changes = 0;
        std::uint32_t refusals = 0;
        bool is_starting = false;

        friend bool operator==(const Summary&, const Summary&) = default;
    };

    struct Entry {
        Summary summary;
        TextMap metadata;
        /// Those who came by quick join, in order.
        std::vector<MemberKey> members;
    };

    [[nodiscard]] static v1::Vacancies::Room report_of(const std::string& name, const Entry& entry,
                                                       const std::vector<MemberKey>& members);
    void add(v1::Vacancies::Room report);
    void answer_survey();

    Bus& bus_;
    std::string game_;
    bool takes_players_ = true;
    std::map<std::string, Entry> rooms_;
    v1::Vacancies unsent_;
    std::size_t unsent_bytes_ = 0;
    std::unique_ptr<Bus::Subscription> surveys_;
};

}  // namespace tickwire
