find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)

tickwire_test(console
    SOURCES access_test.cpp overview_test.cpp room_test.cpp
    LIBRARIES tickwire_console tickwire_test_support tickwire_client Boost::json)
