#pragma once

#include "clients/native/swarm.hpp"

namespace tickwire {

struct BotsOptions {
    SwarmOptions swarm;
    /// Counted from the first join.
    double seconds = 10;
    bool json = false;
    /// At most one secret. Unless the clients have a token, each gets a token that is signed with it.
    std::vector<std::string> secrets;
};

/// Plays until the time is up, SIGINT or SIGTERM comes, or every connection has closed for good. Progress
/// goes to standard error, and the report to standard output. Throws if no bot joined.
void run_bots(const BotsOptions& options);

}  // namespace tickwire
