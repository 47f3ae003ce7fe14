tickwire_library(simulation
    SOURCES fixed_step.cpp game_runner.cpp history.cpp input_queue.cpp publisher.cpp room.cpp roster.cpp
            simulation.cpp world.cpp
    PUBLIC tickwire_bus
    PRIVATE tickwire_messages)
