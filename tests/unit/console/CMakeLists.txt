tickwire_test(console
    SOURCES access_test.cpp overview_test.cpp room_test.cpp
    LIBRARIES tickwire_console tickwire_test_support tickwire_client tickwire_boost)
