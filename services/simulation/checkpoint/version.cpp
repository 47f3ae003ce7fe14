#include "services/simulation/checkpoint/version.hpp"

#include "proto/mapping/mapping.hpp"
#include "proto/model/features.hpp"

#include <tickwire/v1/checkpoint.pb.h>

#include <algorithm>

namespace tickwire {
namespace {

bool table_needs_version_2(const v1::Checkpoint::Table& table) {
    return table.exact_integers_size() > 0 || newer_feature_in({.entities = {from_proto(table.kind())}});
}

bool seat_needs_version_2(const v1::Checkpoint::Seat& seat) {
    return seat.unanswered_requests_size() > 0 || seat.groups_size() > 0;
}

bool is_for_a_group(const v1::LoggedEvent& event) {
    return !event.group().empty();
}

}  // namespace

// The counts of private events do not raise the version. They only number the events for newer clients.
std::uint32_t version_needed_by(const v1::Checkpoint& checkpoint, bool is_in_parts) {
    const bool needs_version_2 = is_in_parts || checkpoint.has_host_save() || checkpoint.timers_size() > 0 ||
                                 checkpoint.has_settings() || checkpoint.metadata_size() > 0 ||
                                 checkpoint.groups_size() > 0 || table_needs_version_2(checkpoint.room()) ||
                                 table_needs_version_2(checkpoint.game()) ||
                                 std::ranges::any_of(checkpoint.entities(), table_needs_version_2) ||
                                 std::ranges::any_of(checkpoint.seats(), seat_needs_version_2) ||
                                 std::ranges::any_of(checkpoint.events().items(), is_for_a_group);
    return needs_version_2 ? 2 : 1;
}

}  // namespace tickwire
