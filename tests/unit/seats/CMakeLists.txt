tickwire_test(seats
    SOURCES arriving_and_leaving_test.cpp endings_test.cpp last_snapshot_test.cpp seats_test.cpp takeover_test.cpp
    LIBRARIES tickwire_test_support tickwire_messages)
