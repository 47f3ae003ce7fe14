find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json url)

# Apart, so that the fuzzer can have these without the rest.
tickwire_library(gateway_requests SOURCES client_address.cpp static_files.cpp)

# Beast is slow to compile, so only the two *_connection.cpp files include it.
tickwire_library(gateway_net
    SOURCES
        admin_server.cpp admission.cpp allowed_origins.cpp bare_socket.cpp closure_counts.cpp entrance.cpp
        gateway_server.cpp http_connection.cpp listener.cpp probes.cpp read_poller.cpp routes.cpp socket.cpp
        websocket_connection.cpp write_queue.cpp
    PUBLIC tickwire_gateway tickwire_gateway_requests tickwire_runtime
    PRIVATE Boost::json Boost::url)
