# Run by transcript.test.mjs and prediction.test.mjs.
foreach(writer write_transcript write_prediction)
    add_executable(${writer} ${writer}.cpp)
    tickwire_configure(${writer} HEADERS test)
    target_compile_options(${writer} PRIVATE -O0)
    target_link_libraries(${writer} PRIVATE tickwire_test_support)
    set_target_properties(${writer} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()
target_link_libraries(write_prediction PRIVATE tickwire_arena)
