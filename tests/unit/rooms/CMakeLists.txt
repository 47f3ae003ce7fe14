tickwire_test(rooms
    SOURCES catalog_test.cpp creating_test.cpp lists_test.cpp
    LIBRARIES tickwire_gateway_lists tickwire_test_support tickwire_messages tickwire_boost)
