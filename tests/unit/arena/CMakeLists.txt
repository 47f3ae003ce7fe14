tickwire_test(arena
    SOURCES game_test.cpp netcode_test.cpp rules_test.cpp
    LIBRARIES tickwire_arena tickwire::testing tickwire_test_support)
