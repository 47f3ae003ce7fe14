tickwire_library(client_core
    SOURCES client_core.cpp delay_trace.cpp input_sender.cpp linked_core.cpp round_trip.cpp
            simulated_link.cpp snapshot_decoder.cpp trace_reader.cpp
    PUBLIC tickwire_interpolation)
