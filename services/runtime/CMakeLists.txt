find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(Threads REQUIRED)
find_package(spdlog REQUIRED)
# The CMake package of prometheus-cpp also demands its HTTP server and client, which go unused.
find_package(PkgConfig REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)

tickwire_library(runtime HEADERS asio
    SOURCES
        cores.cpp event_loop.cpp log.cpp metrics.cpp monitor.cpp process.cpp reporter.cpp text.cpp
        worker_pool.cpp
    PUBLIC tickwire_model Boost::headers PkgConfig::prometheus Threads::Threads
    PRIVATE Boost::json spdlog::spdlog)
