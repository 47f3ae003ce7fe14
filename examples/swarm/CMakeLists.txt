tickwire_library(swarm_game SOURCES school.cpp swarm.cpp swimmer.cpp PUBLIC tickwire_simulation)
