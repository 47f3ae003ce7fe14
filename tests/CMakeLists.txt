find_package(GTest REQUIRED)
include(GoogleTest)

# A GoogleTest program NAME_test. Tests are not optimized: compiling them takes longer than running them.
function(tickwire_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name}_test ${arg_SOURCES})
    tickwire_configure(${name}_test)
    target_compile_options(${name}_test PRIVATE -O0)
    target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gmock_main)
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
endfunction()

add_subdirectory(support)
add_subdirectory(unit/interpolation)
add_subdirectory(unit/codec)
add_subdirectory(unit/match)
add_subdirectory(unit/web)
