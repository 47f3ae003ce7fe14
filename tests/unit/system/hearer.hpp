#pragma once

#include "clients/core/client_core.hpp"

#include <map>

namespace tickwire::testing {

/// Rebuilds one client's state from nothing but its news.
class Hearer {
public:
    /// Adds a complaint for each piece of news that does not follow from the earlier ones.
    void hear(ClientCore& core, std::vector<std::string>& complaints);
    /// For a scene that has come to rest.
    [[nodiscard]] bool agrees_with(const Scene& scene) const;

private:
    Record room_;
    std::map<EntityId, Record> entities_;
};

}  // namespace tickwire::testing
