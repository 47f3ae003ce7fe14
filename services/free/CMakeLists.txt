find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)

tickwire_library(free
    SOURCES free.cpp json.cpp replay.cpp rules.cpp schema_file.cpp slot.cpp speed_limit.cpp
    PUBLIC tickwire_simulation
    PRIVATE Boost::json)
