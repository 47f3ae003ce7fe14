add_executable(tickwire_wasm
    client_exports.cpp interpolator_exports.cpp link_exports.cpp runtime.cpp scene_writer.cpp tape.cpp)
tickwire_configure(tickwire_wasm)
target_link_libraries(tickwire_wasm PRIVATE tickwire_client_core)
# With the stack first, an overflow traps instead of overwriting data.
target_link_options(tickwire_wasm PRIVATE
    -mexec-model=reactor LINKER:--stack-first LINKER:--strip-all LINKER:--compress-relocations)
set_target_properties(tickwire_wasm PROPERTIES OUTPUT_NAME tickwire SUFFIX .wasm)
