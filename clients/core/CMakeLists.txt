tickwire_library(client_core
    SOURCES
        client_core.cpp room_session.cpp
        connection/backoff.cpp connection/round_trip.cpp connection/stored_seat.cpp connection/update_pacer.cpp
        events/change_feed.cpp events/event_inbox.cpp events/event_outbox.cpp events/pending_requests.cpp
        netsim/delay_trace.cpp netsim/linked_core.cpp netsim/simulated_link.cpp netsim/trace_reader.cpp
        ownership/owned_entities.cpp ownership/spawn_check.cpp ownership/upload_slot.cpp
        prediction/avatar_predictor.cpp prediction/controls.cpp prediction/eased_entity.cpp prediction/input_clock.cpp
        prediction/lead_clock.cpp prediction/local_player.cpp prediction/picture_reporter.cpp
        prediction/world/misprediction.cpp prediction/world/predicted_entities.cpp prediction/world/predicted_events.cpp
        prediction/world/scene_composer.cpp prediction/world/server_world.cpp prediction/world/world_predictor.cpp
        prediction/world/world_stepper.cpp
        snapshots/camera.cpp snapshots/continuity.cpp snapshots/entity_reader.cpp snapshots/interest_filter.cpp
        snapshots/snapshot_decoder.cpp
        wire/client_limits.cpp wire/messages.cpp wire/packing.cpp wire/schema.cpp wire/translation.cpp
    PUBLIC tickwire_codec tickwire_interpolation
    PRIVATE tickwire_csv)
