#pragma once

#include "services/tokens/verified_token.hpp"

#include <tickwire/closure.hpp>

#include <tickwire/v1/client.pb.h>

#include <optional>

namespace tickwire {

/// Takes the token out of the Join, so that it travels no further, and says why it will not do. If it will,
/// `claims` are set, and a Join that names no room is given the token's. With an empty `verify`, all may
/// join.
[[nodiscard]] std::optional<Closure> authorize(v1::Join& join, const VerifyToken& verify, Claims& claims);

}  // namespace tickwire
