tickwire_library(simulation
    SOURCES fixed_step.cpp game_runner.cpp input_queue.cpp room.cpp simulation.cpp world.cpp
    PUBLIC tickwire_bus
    PRIVATE tickwire_messages)
