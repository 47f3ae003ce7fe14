tickwire_test(match
    SOURCES
        bad_links_test.cpp changes_test.cpp client_test.cpp continuity_test.cpp empty_inputs_test.cpp events_test.cpp
        gateway_test.cpp inputs_test.cpp large_numbers_test.cpp listeners_test.cpp lossy_bus_test.cpp manual_test.cpp
        noninterference_test.cpp packing_test.cpp prediction_test.cpp requests_test.cpp rest_test.cpp secrets_test.cpp
        shapes_test.cpp simulation_test.cpp timers_test.cpp view_test.cpp
    LIBRARIES tickwire_test_support tickwire_messages)

# Apart, since it replaces operator new.
tickwire_test(gateway_allocation
    SOURCES allocation_test.cpp
    LIBRARIES tickwire_allocation_count tickwire_test_support tickwire_messages)
