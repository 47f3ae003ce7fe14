tickwire_test(rules
    SOURCES definition_test.cpp telemetry_test.cpp vectors_test.cpp
    LIBRARIES tickwire_client tickwire_runtime tickwire_test_support)
