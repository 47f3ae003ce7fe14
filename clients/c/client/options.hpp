#pragma once

#include <tickwire/tickwire.h>
#include <tickwire/client_options.hpp>

namespace tickwire::capi {

[[nodiscard]] std::vector<JoinOption> from_c(tickwire_options options, std::size_t most, const char* name);
/// The conditions are checked by whoever takes them.
[[nodiscard]] NetworkConditions from_c(const tickwire_network& network);
[[nodiscard]] ClientOptions from_c(const tickwire_client_options& options);

}  // namespace tickwire::capi
