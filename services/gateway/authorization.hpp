#pragma once

#include "services/tokens/verified_token.hpp"

#include <tickwire/closure.hpp>

#include <tickwire/v1/client.pb.h>

#include <optional>

namespace tickwire {

/// Verifies the Join's token and removes it, so that it travels no further. Returns why the client may not
/// join. On success it sets `claims`, and gives a Join that names no room the token's room. With an empty
/// `verify`, anyone may join.
[[nodiscard]] std::optional<Closure> authorize(v1::Join& join, const VerifyToken& verify, Claims& claims);

}  // namespace tickwire
