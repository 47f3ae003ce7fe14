tickwire_test(match
    SOURCES client_test.cpp gateway_test.cpp inputs_test.cpp simulation_test.cpp
    LIBRARIES tickwire_test_support tickwire_messages)
