tickwire_test(placing
    SOURCES commands_test.cpp
    LIBRARIES tickwire_test_support tickwire_client tickwire_messages)
