tickwire_library(client_core
    SOURCES
        backoff.cpp client_core.cpp continuity.cpp controls.cpp delay_trace.cpp event_inbox.cpp
        event_outbox.cpp input_clock.cpp linked_core.cpp local_player.cpp outlook.cpp owned_entities.cpp
        predictor.cpp round_trip.cpp simulated_link.cpp snapshot_decoder.cpp stay.cpp trace_reader.cpp
        update_pacer.cpp upload_slot.cpp
    PUBLIC tickwire_codec tickwire_interpolation)
