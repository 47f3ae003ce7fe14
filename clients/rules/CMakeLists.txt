# Runs a Game for world prediction, in the C++ client and in the C library.
tickwire_library(client_rules
    SOURCES client_world.cpp game_rules.cpp
    PUBLIC tickwire_client_core tickwire_rules)
