#pragma once

#include <cstdint>
#include <utility>

namespace tickwire {

/// A `MemberId` of bus.proto, as something to sort by: a gateway and one of its connections.
using MemberKey = std::pair<std::uint64_t, std::uint64_t>;

[[nodiscard]] MemberKey key_of(const auto& member) {
    return {member.gateway(), member.connection()};
}

void identify(MemberKey key, auto& member) {
    member.set_gateway(key.first);
    member.set_connection(key.second);
}

}  // namespace tickwire
