find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL REQUIRED)

tickwire_library(simulation HEADERS protobuf
    SOURCES
        checkpoint/seal.cpp checkpoint/world_coding.cpp
        cluster/failure_detector.cpp cluster/lease.cpp cluster/room_owner.cpp
        driver/driver.cpp driver/input_queue.cpp driver/local_game.cpp
        room/fixed_step.cpp room/gateway_sessions.cpp room/membership.cpp room/publisher.cpp room/room.cpp
        room/roster.cpp
        world/history.cpp world/state_writer.cpp world/world.cpp
        simulation.cpp
    PUBLIC tickwire_bus
    PRIVATE Boost::headers OpenSSL::Crypto)
