tickwire_test(limits
    SOURCES client_limits_test.cpp connection_limiter_test.cpp flood_guard_test.cpp
    LIBRARIES tickwire_gateway_net tickwire_test_support tickwire_messages)
