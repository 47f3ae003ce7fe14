#pragma once

#include <tickwire/bot.hpp>

namespace tickwire {

/// Plays any game with random inputs. Each number or bool is held for 10 to 90 frames, which is up to 1.5 s
/// at 60 Hz. A number stays within its range, or within 1 of zero if it has no range. Strings and lists stay
/// empty.
[[nodiscard]] Bot::Brain random_brain(std::uint64_t seed);

}  // namespace tickwire
