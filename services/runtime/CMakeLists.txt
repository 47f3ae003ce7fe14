find_package(Threads REQUIRED)
find_package(spdlog REQUIRED)
# The CMake package of prometheus-cpp also demands its HTTP server and client, which go unused.
find_package(PkgConfig REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)

tickwire_library(runtime HEADERS asio
    SOURCES
        cores.cpp event_loop.cpp game_telemetry.cpp log.cpp metrics.cpp monitor.cpp process.cpp
        reporter.cpp text.cpp worker_pool.cpp
    PUBLIC tickwire_model tickwire_boost PkgConfig::prometheus Threads::Threads
    PRIVATE tickwire_rules spdlog::spdlog)
