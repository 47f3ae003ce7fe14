tickwire_library(client_core
    SOURCES client_core.cpp input_sender.cpp round_trip.cpp snapshot_decoder.cpp
    PUBLIC tickwire_interpolation)
