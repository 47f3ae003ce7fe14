#pragma once

#include "proto/model/features.hpp"

#include <tickwire/schema.hpp>

namespace tickwire {

/// Who is sent a kind's entities: never `unspecified`. `is_governed` says that the rules define `can_see`.
[[nodiscard]] inline Audience audience_of(const Kind& kind, bool is_governed) {
    if (kind.audience() != Audience::unspecified) return kind.audience();
    return is_governed ? Audience::can_see : Audience::everyone;
}

}  // namespace tickwire
