#pragma once

#include "services/gateway/replica/replica.hpp"

namespace tickwire {

/// Writes what everyone may see of the replica, from wherever they look.
void write_plain_state(const Replica& replica, v1::State& state);

}  // namespace tickwire
