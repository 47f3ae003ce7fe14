#pragma once

#include <tickwire/game.hpp>

namespace tickwire::auction {

/// A bid is answered when it is outbid, or when it has stood for two seconds.
[[nodiscard]] GameDefinition definition();

}  // namespace tickwire::auction
