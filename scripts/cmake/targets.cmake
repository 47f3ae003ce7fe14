include(${CMAKE_CURRENT_LIST_DIR}/compile-time.cmake)

# So that the installed libraries link into a shared object. CMake's own setting would give programs another flag than
# libraries, and they could not share precompiled headers.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    add_compile_options(-fPIC -fno-semantic-interposition)
endif()

# tickwire_configure(TARGET [HEADERS set])
# Settings common to all of our own targets. Private headers are included by their path from the root. HEADERS
# names the library headers to precompile, by default `standard`.
function(tickwire_configure target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS" "")
    if(NOT arg_HEADERS)
        set(arg_HEADERS standard)
    endif()
    tickwire_unify(${target})
    tickwire_precompile(${target} ${arg_HEADERS})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
    target_compile_features(${target} PUBLIC cxx_std_20)
    # Fused multiply-add would round differently on the server and in the browser.
    target_compile_options(${target} PUBLIC -ffp-contract=off)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
endfunction()

# A static library tickwire_NAME, whose public headers are in include/ beside its CMakeLists.txt.
function(tickwire_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS" "SOURCES;PUBLIC;PRIVATE")
    add_library(tickwire_${name} STATIC ${arg_SOURCES})
    tickwire_configure(tickwire_${name} HEADERS ${arg_HEADERS})
    target_link_libraries(tickwire_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
        target_include_directories(tickwire_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    endif()
endfunction()

# Offers a library to users as tickwire::NAME, which is also its name once installed.
function(tickwire_component name target)
    add_library(tickwire::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endfunction()

# For the few files that run for each entity in each drawn frame, in a build that is otherwise made small.
function(tickwire_optimize_for_speed)
    if(CMAKE_BUILD_TYPE STREQUAL MinSizeRel)
        tickwire_compile_apart("-O2;-fno-unroll-loops" ${ARGN})
    endif()
endfunction()
