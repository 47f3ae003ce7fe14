# These need nothing but the C library, so the build for Windows has them too. It compiles them as C99. Other builds
# compile them as C++, and so need no C compiler, nor its own sanitizers.
add_executable(c_lobby_test lobby_test.c)
target_link_libraries(c_lobby_test PRIVATE tickwire_c)
target_compile_options(c_lobby_test PRIVATE -Wall -Wextra -Wpedantic)
add_test(NAME CLobby COMMAND c_lobby_test)

if(NOT MINGW)
    set_source_files_properties(lobby_test.c PROPERTIES LANGUAGE CXX)
    set_target_properties(c_lobby_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endif()
