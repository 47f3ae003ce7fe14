tickwire_test(checkpoints
    SOURCES
        checkpoint_format_test.cpp checkpoint_test.cpp failover_test.cpp large_checkpoint_test.cpp new_schema_test.cpp
        quiet_checkpoint_test.cpp versions_test.cpp
    LIBRARIES tickwire_test_support tickwire_messages)
target_compile_definitions(checkpoints_test PRIVATE STORED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/stored")
