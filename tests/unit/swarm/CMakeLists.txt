tickwire_test(swarm SOURCES swarm_test.cpp LIBRARIES tickwire_swarm_game tickwire::testing)
