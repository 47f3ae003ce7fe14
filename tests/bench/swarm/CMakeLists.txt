add_executable(swarm_load load.cpp viewer.cpp)
tickwire_configure(swarm_load HEADERS protobuf)
target_link_libraries(swarm_load PRIVATE tickwire_client tickwire_runtime)
set_target_properties(swarm_load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_custom_target(bench_swarm)
add_dependencies(bench_swarm swarm_load tickwire)
