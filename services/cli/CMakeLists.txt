find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(CLI11 REQUIRED)

tickwire_library(cli
    SOURCES
        bots.cpp bots_report.cpp command_line.cpp health.cpp link.cpp serve.cpp shard.cpp shard_threads.cpp
        limit_flags.cpp simulation_runner.cpp protobuf_log.cpp secrets.cpp token.cpp watch.cpp wording.cpp
    PUBLIC tickwire_simulation tickwire_client
    PRIVATE tickwire_bus tickwire_gateway_net tickwire_nats tickwire_runtime tickwire_tokens Boost::json CLI11::CLI11)
# CLI11 is slow to optimize, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(tickwire main.cpp)
tickwire_configure(tickwire)
target_compile_definitions(tickwire PRIVATE TICKWIRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tickwire PRIVATE tickwire_cli tickwire_arena tickwire_playback tickwire_swarm_game)

# The program looks for its pages in this place beside it. scripts/build makes them.
install(TARGETS tickwire DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/tickwire/web DESTINATION share/tickwire)
install(FILES ${PROJECT_BINARY_DIR}/share/tickwire/tickwire.tgz DESTINATION share/tickwire)
