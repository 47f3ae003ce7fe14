find_package(CLI11 REQUIRED)

# CLI11 is slow to optimize, and runs once.
tickwire_compile_apart(-O0 command_line.cpp)

tickwire_library(cli HEADERS asio
    SOURCES
        command_line.cpp flags.cpp protobuf_log.cpp secrets.cpp store_flags.cpp
        schema/csharp.cpp schema/fetch_schema.cpp schema/source_text.cpp schema/typescript.cpp
        server/bus_link.cpp server/console_runner.cpp server/game_flags.cpp server/hosting_runner.cpp server/key_fetcher.cpp
        server/limit_flags.cpp server/program_flag.cpp
        server/serve.cpp server/server_commands.cpp server/shard.cpp server/shard_threads.cpp server/simulation_runner.cpp
        tools/bots.cpp tools/bots_report.cpp tools/format.cpp tools/health.cpp tools/token.cpp
        tools/saves.cpp tools/saves_command.cpp tools/store_session.cpp tools/tool_commands.cpp tools/watch.cpp
    PUBLIC tickwire_simulation tickwire_client
    PRIVATE tickwire_bus tickwire_console tickwire_gateway_net tickwire_hosting tickwire_nats tickwire_runtime tickwire_sqlite
            tickwire_tokens tickwire_boost $<BUILD_INTERFACE:CLI11::CLI11>)

add_executable(tickwire main.cpp)
tickwire_configure(tickwire)
target_compile_definitions(tickwire PRIVATE TICKWIRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tickwire PRIVATE tickwire_cli tickwire_arena tickwire_free tickwire_playback tickwire_swarm_game)
