#pragma once

#include "clients/core/client_core.hpp"

#include <set>

namespace tickwire::testing {

/// Follows one client's requests to a `Ledger`. Each must end exactly once, and in a way that has a cause.
class Asker {
public:
    /// Returns false if the client refuses the request.
    bool ask(ClientCore& core, int value, TimePoint now);
    /// Adds a complaint for each outcome that is wrong. Requests can be lost only if `may_have_moved`.
    void check_outcomes(ClientCore& core, bool may_have_moved, std::vector<std::string>& complaints);

    [[nodiscard]] bool is_waiting() const { return !pending_.empty(); }
    /// How many requests the game has replied to or failed.
    [[nodiscard]] std::size_t answers() const { return answers_; }

private:
    std::set<RequestId> pending_;
    std::size_t answers_ = 0;
};

}  // namespace tickwire::testing
