tickwire_library(free
    SOURCES entity_slot.cpp free.cpp json.cpp property_reader.cpp resampler.cpp rules.cpp schema_file.cpp speed_limit.cpp
    PUBLIC tickwire_simulation
    PRIVATE tickwire_boost)
