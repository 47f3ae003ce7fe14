add_executable(fanout_load load.cpp load_client.cpp)
target_link_libraries(fanout_load PRIVATE tickwire_messages)

add_executable(fanout_floor floor.cpp)
target_link_libraries(fanout_floor PRIVATE tickwire_messages)

add_executable(fanout_game game.cpp)
target_link_libraries(fanout_game PRIVATE tickwire_cli)

foreach(program fanout_load fanout_floor fanout_game)
    tickwire_configure(${program} HEADERS protobuf)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()
add_custom_target(bench_fanout DEPENDS fanout_load fanout_floor fanout_game)
