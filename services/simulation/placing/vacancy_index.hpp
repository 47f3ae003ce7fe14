#pragma once

#include <tickwire/text_map.hpp>

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace tickwire {

/// The rooms that have a seat to grant, best first, under each value of their metadata. So a filter does not
/// walk the rooms that wait for other players.
class VacancyIndex {
public:
    struct Rank {
        /// Rooms that keep refusing come last.
        std::uint32_t refusals = 0;
        /// 0 for a room that was created as open to quick join.
        std::uint32_t number = 0;
        std::string room;

        friend auto operator<=>(const Rank&, const Rank&) = default;
    };

    void insert(const Rank& rank, const TextMap& metadata) {
        all_.insert(rank);
        for (const auto& value : metadata) by_value_[value].insert(rank);
    }

    void erase(const Rank& rank, const TextMap& metadata) {
        if (all_.erase(rank) == 0) return;
        for (const auto& value : metadata) {
            const auto found = by_value_.find(value);
            found->second.erase(rank);
            if (found->second.empty()) by_value_.erase(found);
        }
    }

    /// All the rooms that match, and perhaps some others.
    [[nodiscard]] const std::set<Rank>& candidates(const TextMap& filter) const {
        const std::set<Rank>* fewest = &all_;
        for (const auto& wanted : filter) {
            if (wanted.second.empty()) continue;
            const auto found = by_value_.find(wanted);
            if (found == by_value_.end()) return none_;
            if (found->second.size() < fewest->size()) fewest = &found->second;
        }
        return *fewest;
    }

private:
    std::set<Rank> all_;
    std::set<Rank> none_;
    std::map<std::pair<std::string, std::string>, std::set<Rank>> by_value_;
};

}  // namespace tickwire
