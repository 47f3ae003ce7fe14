#pragma once

#include "services/simulation/world/commands.hpp"

#include <tickwire/v1/host.pb.h>

#include <vector>

// These readers are safe on any Report. For a Report that they cannot use, they throw std::runtime_error with
// the cause.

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

/// Appends a command for everything that the report asks for, except its answers to joins.
void read_commands(const v1::Report& report, const Schema& schema, std::vector<command::Any>& commands);

}  // namespace tickwire
