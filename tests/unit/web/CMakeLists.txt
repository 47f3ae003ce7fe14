# Run by transcript.test.mjs.
add_executable(write_transcript write_transcript.cpp)
tickwire_configure(write_transcript)
target_compile_options(write_transcript PRIVATE -O0)
target_link_libraries(write_transcript PRIVATE tickwire_test_support)
set_target_properties(write_transcript PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
