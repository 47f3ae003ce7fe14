find_package(OpenSSL REQUIRED)

tickwire_library(simulation HEADERS protobuf
    SOURCES
        calls/open_requests.cpp
        checkpoint/membership_coding.cpp checkpoint/seal.cpp checkpoint/table_coding.cpp checkpoint/timer_coding.cpp
        checkpoint/event_coding.cpp checkpoint/save_format.cpp checkpoint/version.cpp checkpoint/world_coding.cpp
        cluster/checkpoint_schedule.cpp cluster/failure_detector.cpp cluster/lease.cpp cluster/parts.cpp
        cluster/checkpoint_key.cpp cluster/handover_queue.cpp cluster/room_opening.cpp cluster/room_owner.cpp
        cluster/catalog_publisher.cpp cluster/room_save.cpp cluster/version_router.cpp
        driver/line_of_sight.cpp driver/local_game.cpp driver/rules.cpp
        matchmaking/group_by_rating.cpp matchmaking/match_ledger.cpp matchmaking/matcher.cpp matchmaking/queue.cpp
        matchmaking/queue_rules.cpp matchmaking/waiting_list.cpp
        membership/admission.cpp membership/gateway_sessions.cpp membership/membership.cpp membership/roster.cpp
        placing/command_runner.cpp placing/placer.cpp placing/placing.cpp placing/reservations.cpp placing/seat_book.cpp
        placing/vacancy_reporter.cpp
        players/farewells.cpp players/input_queue.cpp players/input_schedule.cpp players/picture_claim.cpp
        players/player_inbox.cpp players/players.cpp
        publishing/event_publisher.cpp publishing/publisher.cpp publishing/seat_writer.cpp publishing/state_writer.cpp
        publishing/steering_writer.cpp
        room/creation.cpp room/fixed_step.cpp room/lifecycle.cpp room/room.cpp room/saturation_watch.cpp
        simulation.cpp validation.cpp
    PUBLIC tickwire_bus tickwire_rules
    PRIVATE tickwire_boost OpenSSL::Crypto)
