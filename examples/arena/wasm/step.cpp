// The page predicts with the server's own rules, as arena.wasm.

#include "examples/arena/rules.hpp"

#include <tickwire/wasm_step.hpp>

tickwire::WasmStep tickwire::wasm_step() {
    return {.avatar = arena::fighter,
            .input = arena::schema.input,
            .step = [](Entity& self, const Record& input, StepInfo info) {
                arena::step(self, input, info.seconds);
            }};
}
