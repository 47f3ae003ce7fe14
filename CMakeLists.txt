cmake_minimum_required(VERSION 3.25)
project(tickwire VERSION 0.1.0 LANGUAGES CXX)

option(TICKWIRE_TESTS "Build the tests" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(scripts/cmake/targets.cmake)

# These need only the standard library, so they also build for WebAssembly.
add_subdirectory(proto/codec)
add_subdirectory(clients/interpolation)
add_subdirectory(clients/core)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    add_subdirectory(clients/web/wasm)
    add_subdirectory(clients/web/step)
    add_subdirectory(examples/arena/wasm EXCLUDE_FROM_ALL)
    return()
endif()

add_subdirectory(proto)
add_subdirectory(clients/native)
add_subdirectory(services/bus)
add_subdirectory(services/simulation)
add_subdirectory(services/gateway)
add_subdirectory(services/runtime)
add_subdirectory(services/tokens)
add_subdirectory(services/bus/nats)
add_subdirectory(services/gateway/net)
add_subdirectory(services/cli)
add_subdirectory(examples/arena)
add_subdirectory(examples/playback)
add_subdirectory(examples/swarm)

if(TICKWIRE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
