find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL REQUIRED)

tickwire_library(simulation HEADERS protobuf
    SOURCES
        calls/open_requests.cpp calls/timer_queue.cpp
        checkpoint/membership_coding.cpp checkpoint/seal.cpp checkpoint/table_coding.cpp checkpoint/timer_coding.cpp
        checkpoint/world_coding.cpp
        cluster/failure_detector.cpp cluster/lease.cpp cluster/room_owner.cpp cluster/version_router.cpp
        driver/local_game.cpp driver/world_snapshots.cpp
        players/input_queue.cpp players/player_inbox.cpp players/players.cpp
        room/fixed_step.cpp room/gateway_sessions.cpp room/lifecycle.cpp room/membership.cpp room/publisher.cpp
        room/room.cpp room/roster.cpp
        world/history.cpp world/state_writer.cpp world/world.cpp world/world_state.cpp
        simulation.cpp
    PUBLIC tickwire_bus
    PRIVATE Boost::headers OpenSSL::Crypto)
