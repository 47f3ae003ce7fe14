tickwire_test(arena SOURCES arena_test.cpp rules_test.cpp LIBRARIES tickwire_arena tickwire_test_support)
