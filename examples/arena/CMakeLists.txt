tickwire_library(arena_rules SOURCES map.cpp rules.cpp PUBLIC tickwire_model)

tickwire_library(arena_game
    SOURCES arena.cpp brain.cpp combat.cpp names.cpp pickups.cpp rounds.cpp route.cpp
    PUBLIC tickwire_arena_rules tickwire_simulation
    PRIVATE tickwire_boost)

# With the bot that plays over a network.
tickwire_library(arena SOURCES bot.cpp PUBLIC tickwire_arena_game tickwire_client)

if(PROJECT_IS_TOP_LEVEL)
    find_package(SDL2 2.0.18 QUIET CONFIG)
    if(SDL2_FOUND)
        add_subdirectory(window)
    endif()
endif()
