#include "services/simulation/driver/rules.hpp"

#include <bit>
#include <cstring>

namespace tickwire {
namespace {

/// The function that a virtual call would run, by the Itanium C++ ABI, which GCC and clang follow on Linux.
/// The language has no way to ask this of an object, and calling it to find out would run the game's code.
template <class Member>
const void* target_of(const Game& game, Member Game::* member) {
    struct MemberPointer {
        /// The place in the virtual table, in bytes. Some processors add 1.
        std::size_t offset;
        std::ptrdiff_t adjustment;
    };
    const void* const* table = nullptr;
    std::memcpy(static_cast<void*>(&table), static_cast<const void*>(&game), sizeof table);
    return table[std::bit_cast<MemberPointer>(member).offset / sizeof(void*)];
}

}  // namespace

Rules rules_of(const Game& game) {
    const Game plain;
    const auto overrides = [&](auto member) { return target_of(game, member) != target_of(plain, member); };
    return {overrides(&Game::tick), overrides(&Game::apply_input), overrides(&Game::can_see)};
}

}  // namespace tickwire
