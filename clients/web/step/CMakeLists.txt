add_library(tickwire_step_exports OBJECT step_exports.cpp)
tickwire_configure(tickwire_step_exports)
# Of the client, a step needs only the header that declares StepInfo.
target_include_directories(tickwire_step_exports PUBLIC include ${PROJECT_SOURCE_DIR}/clients/core/include)
target_link_libraries(tickwire_step_exports PUBLIC tickwire_wasm_tape)

# tickwire_wasm_step(NAME SOURCES...) builds bin/NAME.wasm, as the target NAME_step, for `loadStep`.
# One of the sources defines the function that <tickwire/wasm_step.hpp> declares.
function(tickwire_wasm_step name)
    tickwire_wasm_module(${name}_step ${name} ${ARGN})
    target_link_libraries(${name}_step PRIVATE tickwire_step_exports)
endfunction()
