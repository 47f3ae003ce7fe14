#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <string_view>

namespace tickwire {

/// One of 28^6, or 480 million, names for a room. No character looks like another, and without vowels a code
/// spells no word.
[[nodiscard]] inline std::string random_room_code() {
    constexpr std::string_view alphabet = "23456789BCDFGHJKMNPQRSTVWXYZ";
    thread_local std::random_device source{"/dev/urandom"};
    std::uniform_int_distribution<std::size_t> pick{0, alphabet.size() - 1};
    std::string code(6, 0);
    std::ranges::generate(code, [&] { return alphabet[pick(source)]; });
    return code;
}

}  // namespace tickwire
