#pragma once

#include <tickwire/bot.hpp>

namespace tickwire {

/// Plays any game as a restless person might: it holds each number or bool of the input for up to a second
/// and a half of 60 Hz frames, within its range, or within 1 of zero if it has none. Text and lists stay
/// empty.
[[nodiscard]] Bot::Brain random_brain(std::uint64_t seed);

}  // namespace tickwire
