tickwire_library(playback
    SOURCES numbers.cpp playback.cpp reader.cpp recording.cpp text.cpp
    PUBLIC tickwire_simulation
    PRIVATE tickwire_csv tickwire_boost)
