#pragma once

#include <tickwire/bot.hpp>

namespace arena {

/// For `tickwire bots`: the brain of the room's own bots, at the far end of a connection.
[[nodiscard]] tickwire::Bot remote_bot();

}  // namespace arena
