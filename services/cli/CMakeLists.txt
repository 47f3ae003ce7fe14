find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(CLI11 REQUIRED)

# CLI11 is slow to optimize, and runs once.
set(commands command_line.cpp server_commands.cpp tool_commands.cpp)
set_source_files_properties(${commands} PROPERTIES COMPILE_OPTIONS -O0)

tickwire_library(cli
    SOURCES
        ${commands} bots.cpp bots_report.cpp health.cpp hosting_runner.cpp limit_flags.cpp link.cpp protobuf_log.cpp
        secrets.cpp serve.cpp shard.cpp shard_threads.cpp simulation_runner.cpp token.cpp watch.cpp wording.cpp
    PUBLIC tickwire_simulation tickwire_client
    PRIVATE tickwire_bus tickwire_gateway_net tickwire_hosting tickwire_nats tickwire_runtime tickwire_tokens
            Boost::json $<BUILD_INTERFACE:CLI11::CLI11>)

add_executable(tickwire main.cpp)
tickwire_configure(tickwire)
target_compile_definitions(tickwire PRIVATE TICKWIRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tickwire PRIVATE tickwire_cli tickwire_arena tickwire_free tickwire_playback tickwire_swarm_game)
