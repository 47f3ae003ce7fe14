add_library(tickwire_wasm_tape OBJECT runtime.cpp tape.cpp)
tickwire_configure(tickwire_wasm_tape)
target_link_libraries(tickwire_wasm_tape PUBLIC tickwire_model)

# Builds bin/NAME.wasm from the remaining arguments: a module that TypeScript calls through tapes.
function(tickwire_wasm_module target name)
    add_executable(${target} ${ARGN})
    tickwire_configure(${target})
    target_link_libraries(${target} PRIVATE tickwire_wasm_tape)
    # With the stack first, an overflow traps instead of overwriting data.
    target_link_options(${target} PRIVATE
        -mexec-model=reactor LINKER:--stack-first LINKER:--strip-all LINKER:--compress-relocations)
    # Templates leave many functions whose code is the same.
    target_link_options(${target} PRIVATE LINKER:-mllvm,-enable-merge-functions)
    # Strength reduction gives loops more variables and more code. A call is short, so inlining seldom saves bytes.
    target_link_options(${target} PRIVATE LINKER:-mllvm,-disable-lsr,-mllvm,-inline-call-penalty=0)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .wasm)
endfunction()

tickwire_wasm_module(tickwire_wasm tickwire
    allocator.cpp client_exports.cpp foreign_step.cpp interpolator_exports.cpp link_exports.cpp news_writer.cpp
    scene_loops.cpp scene_writer.cpp strings.cpp)
target_link_libraries(tickwire_wasm PRIVATE tickwire_client_core)
tickwire_optimize_for_speed(scene_loops.cpp)
