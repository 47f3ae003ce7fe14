find_package(Boost 1.81 REQUIRED CONFIG)

tickwire_library(playback
    SOURCES csv.cpp numbers.cpp playback.cpp reader.cpp recording.cpp text.cpp
    PUBLIC tickwire_simulation
    PRIVATE Boost::headers)
