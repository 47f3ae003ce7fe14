tickwire_test(placing
    SOURCES back_end_test.cpp commands_test.cpp quick_join_test.cpp
    LIBRARIES tickwire_test_support tickwire_client tickwire_gateway_backend tickwire_messages)
