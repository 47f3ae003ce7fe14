#pragma once

#include "clients/c/values/records.hpp"

#include <tickwire/scene.hpp>

namespace tickwire::capi {

/// Copies no values, and allocates nothing once the set has held as large a scene.
[[nodiscard]] tickwire_scene lend_scene(RecordSet& records, const Scene& scene);

}  // namespace tickwire::capi
