tickwire_wasm_step(arena step.cpp ../map.cpp ../rules.cpp)
