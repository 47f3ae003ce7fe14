tickwire_test(limits
    SOURCES admission_test.cpp flood_guard_test.cpp visitor_test.cpp
    LIBRARIES tickwire_gateway_net tickwire_test_support tickwire_messages)
