#pragma once

#include <tickwire/prediction.hpp>

namespace tickwire {

/// A game's rules, for the web client to predict with.
struct WasmStep {
    /// These two are as in the game's schema.
    Kind avatar;
    Kind input;
    decltype(Prediction::step) step;
};

/// Define this once in a module that CMake's `tickwire_wasm_step` builds, and give the module to `loadStep`:
///
///     tickwire::WasmStep tickwire::wasm_step() {
///         return {.avatar = fighter, .input = input, .step = move_fighter};
///     }
[[nodiscard]] WasmStep wasm_step();

}  // namespace tickwire
