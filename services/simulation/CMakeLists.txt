find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL REQUIRED)

tickwire_library(simulation HEADERS protobuf
    SOURCES checkpoint.cpp driver.cpp fixed_step.cpp game_runner.cpp game_runner_saving.cpp history.cpp input_queue.cpp
            lease.cpp peers.cpp publisher.cpp room.cpp room_door.cpp roster.cpp simulation.cpp switchboard.cpp
            state_writer.cpp tenancy.cpp world.cpp
    PUBLIC tickwire_bus
    PRIVATE Boost::headers OpenSSL::Crypto)
