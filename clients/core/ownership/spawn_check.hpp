#pragma once

#include "clients/core/client_core.hpp"

namespace tickwire {

/// What `ClientCore::spawn` takes for granted: options within their ranges, and a joined room of `free`.
[[nodiscard]] std::optional<Error> check_spawn(ClientCore& core, const UploadOptions& options);

}  // namespace tickwire
