tickwire_library(test_support HEADERS protobuf
    SOURCES canonical.cpp match.cpp runners.cpp virtual_bus.cpp virtual_client.cpp virtual_host.cpp virtual_socket.cpp
    PUBLIC tickwire_client_core tickwire_hosting)

# Replaces operator new in every program that links it.
tickwire_library(allocation_count SOURCES allocation_count.cpp)
