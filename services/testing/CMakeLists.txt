tickwire_library(testing HEADERS protobuf
    SOURCES lockstep_client.cpp lockstep_server.cpp testing.cpp
    PUBLIC tickwire_rules tickwire_client_core
    PRIVATE tickwire_simulation tickwire_gateway tickwire_messages)
