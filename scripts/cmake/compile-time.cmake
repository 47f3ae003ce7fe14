# Most of a build is parsing the same library headers and instantiating the same templates. Two measures avoid that.
# -DCMAKE_UNITY_BUILD=OFF and -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON turn them off.

# Compiles the sources of each folder as one unit. A whole target would make an edit slow to rebuild.
function(tickwire_unify target)
    if(DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_UNITY_BUILD)
        return()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    # protoc's files have private names in common.
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        get_filename_component(folder ${source} DIRECTORY)
        string(MAKE_C_IDENTIFIER "in/${folder}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# Only other projects' headers are precompiled, so that no edit of ours makes them stale.
set(tickwire_headers_standard
    algorithm array bit charconv chrono cmath deque filesystem fstream functional list map memory mutex optional random
    set span stdexcept string thread unordered_map variant vector)
set(tickwire_headers_protobuf ${tickwire_headers_standard}
    google/protobuf/extension_set.h google/protobuf/generated_enum_reflection.h google/protobuf/map_entry.h
    google/protobuf/map_field_inl.h google/protobuf/message.h google/protobuf/wire_format.h)
set(tickwire_headers_asio ${tickwire_headers_protobuf}
    boost/asio/io_context.hpp boost/asio/ip/tcp.hpp boost/asio/post.hpp boost/asio/steady_timer.hpp)
set(tickwire_headers_test ${tickwire_headers_protobuf} gmock/gmock.h)

# tickwire_precompile(TARGET standard|protobuf|asio|test)
# Each set is compiled once, for all targets. Only clang is quick at it, and tolerant of their different macros.
function(tickwire_precompile target set)
    if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
        return()
    endif()
    set(owner tickwire_headers_${set})
    if(NOT TARGET ${owner})
        set(empty ${PROJECT_BINARY_DIR}/generated/empty.cpp)
        file(CONFIGURE OUTPUT ${empty} CONTENT "")
        add_library(${owner} OBJECT EXCLUDE_FROM_ALL ${empty})
        target_compile_options(${owner} PRIVATE -ffp-contract=off $<$<STREQUAL:${set},test>:-O0>)
        list(TRANSFORM ${owner} REPLACE ".+" "<\\0>" OUTPUT_VARIABLE headers)
        if(NOT TARGET protobuf::libprotobuf)
            list(FILTER headers EXCLUDE REGEX google)
        endif()
        target_precompile_headers(${owner} PRIVATE ${headers})
        foreach(library protobuf::libprotobuf Boost::headers GTest::gmock)
            target_link_libraries(${owner} PRIVATE $<TARGET_NAME_IF_EXISTS:${library}>)
        endforeach()
        if(set STREQUAL asio)
            target_link_libraries(${owner} PRIVATE tickwire_boost)
        endif()
    endif()
    set_target_properties(${target} PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM ${owner})
endfunction()

# tickwire_compile_apart(OPTIONS SOURCE...), for sources with options of their own, which precompiled headers would not fit.
function(tickwire_compile_apart options)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${options}" SKIP_PRECOMPILE_HEADERS ON)
endfunction()
