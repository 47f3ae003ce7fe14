#pragma once

#include "proto/model/member.hpp"
#include "services/simulation/placing/vacancy_index.hpp"

#include <tickwire/game.hpp>

#include <tickwire/v1/placing.pb.h>

#include <optional>

namespace tickwire {

/// Hands out the seats of one game's rooms to quick joins. It counts each seat that it has granted as taken
/// until the room reports the player, so a crowd is spread over the rooms and each player tries only one. The
/// rooms have the last word: a book that is wrong costs a player a second attempt, and overfills nothing.
class SeatBook {
public:
    /// A gateway has given up on the join by then.
    static constexpr Duration grant_lifetime = std::chrono::seconds{10};
    /// A player who has been turned away this often gets a new room.
    static constexpr int max_passed_over = 8;

    /// The game must outlive this.
    explicit SeatBook(const GameDefinition& game) : game_(game) {}

    /// A repeated request gets the same grant. Empty for a request that a later one has overtaken.
    [[nodiscard]] std::optional<v1::SeatGrants::Item> grant(std::uint64_t gateway,
                                                            const v1::SeatRequests::Item& request,
                                                            TimePoint now);
    void withdraw(MemberKey player);
    void handle_report(std::uint64_t simulation, const v1::Vacancies::Room& report);
    /// Forgets old grants, and the rooms that the last few surveys have not found.
    void start_survey(TimePoint now);

private:
    struct Room {
        VacancyIndex::Rank rank;
        /// 0 until a simulation has reported the room.
        std::uint64_t simulation = 0;
        std::uint64_t last_survey = 0;
        std::size_t free_seats = 0;
        /// The players who are on their way, and whom `free_seats` does not count.
        std::size_t expected = 0;
        /// While the room is starting: the filter that it was opened for.
        TextMap metadata;
        bool is_starting = true;
    };

    struct Grant {
        v1::SeatGrants::Item item;
        TimePoint expires;
        /// It counts in its room's `expected`.
        bool is_expected = false;
    };

    /// Null if there is no room, and none may be opened.
    [[nodiscard]] Room* choose_room(const v1::SeatRequests::Item& request);
    [[nodiscard]] Room& open_room(const v1::SeatRequests::Item& request, TextMap filter);
    void stop_expecting(Grant& grant);
    /// Every change of a room goes through this, which keeps the indexes in step. It erases a room that is
    /// neither reported nor awaited.
    void change(Room& room, const auto& edit);

    const GameDefinition& game_;
    std::map<std::string, Room> rooms_;
    // The rooms that have a seat to grant. One that is starting takes only the filter that it was opened for,
    // since its first player decides its options.
    VacancyIndex index_;
    std::map<TextMap, std::set<VacancyIndex::Rank>> starting_;
    std::map<MemberKey, Grant> grants_;
    std::uint64_t survey_ = 0;
    /// Each number up to `last_number_` is in `rooms_` or in `freed_numbers_`.
    std::uint32_t last_number_ = 0;
    std::set<std::uint32_t> freed_numbers_;
    std::string last_opened_;
};

}  // namespace tickwire
