tickwire_library(arena SOURCES arena.cpp rules.cpp PUBLIC tickwire_simulation)
