#pragma once

#include <tickwire/prediction.hpp>
#include <tickwire/state.hpp>

#include <optional>

namespace tickwire::web {

/// Has src/prediction.ts run the step of the client at that address. A step that fails there changes nothing,
/// and is reported there. The error is for an avatar that came back, but cannot be sent or drawn.
[[nodiscard]] std::optional<Error> run_foreign_step(const void* client, const Schema& schema, Entity& avatar,
                                                    const Record& held, StepInfo step);

}  // namespace tickwire::web
