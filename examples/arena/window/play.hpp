#pragma once

#include <tickwire/client.hpp>

namespace arena {

/// Plays in a window until that is closed. Throws std::runtime_error if the connection ends for good.
void play(tickwire::Client& client);

}  // namespace arena
