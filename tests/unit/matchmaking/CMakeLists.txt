tickwire_test(matchmaking
    SOURCES grouping_test.cpp queue_failover_test.cpp queue_rules_test.cpp queue_test.cpp
    LIBRARIES tickwire_test_support tickwire_messages)
target_compile_definitions(matchmaking_test PRIVATE STORED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/stored")
