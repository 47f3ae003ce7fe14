#pragma once

#include "services/simulation/world/commands.hpp"

#include <tickwire/v1/host.pb.h>

#include <vector>

// Whatever reads here is safe on any Report, and throws std::runtime_error, naming the cause, for one that it
// cannot use.

namespace tickwire {

/// A room as its host has reported it. The values have their kinds' shapes, but have not been checked.
struct ReportedState {
    struct Item {
        Entity entity;
        PlayerId owner = 0;
        bool is_avatar = false;
        bool is_always_visible = false;
    };

    Record room;
    /// In ascending order of id.
    std::vector<Item> entities;
};

[[nodiscard]] ReportedState read_state(const v1::Report& report, const Schema& schema,
                                       std::size_t max_entities);

/// Appends all that the report asks for, except its answers.
void read_commands(const v1::Report& report, const Schema& schema, std::vector<command::Any>& commands);

}  // namespace tickwire
