tickwire_test(hosting
    SOURCES
        hosted_calls_test.cpp hosted_changes_test.cpp hosted_drains_test.cpp hosted_saves_test.cpp hosting_test.cpp
        prediction_vectors_test.cpp vectors_test.cpp
    LIBRARIES tickwire_test_support tickwire_messages tickwire_boost)
target_compile_definitions(hosting_test PRIVATE
    STORED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/stored" VECTORS_FOLDER="${PROJECT_SOURCE_DIR}/tests/vectors")
