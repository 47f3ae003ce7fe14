find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json url)

# Beast is slow to compile, so only the two *_connection.cpp files include it.
tickwire_library(gateway_net
    SOURCES
        admin_server.cpp allowed_origins.cpp bare_socket.cpp closure_counts.cpp entrance.cpp gateway_server.cpp http_connection.cpp
        listener.cpp probes.cpp read_poller.cpp routes.cpp socket.cpp static_files.cpp websocket_connection.cpp
        admission.cpp client_address.cpp write_queue.cpp
    PUBLIC tickwire_gateway tickwire_runtime
    PRIVATE Boost::json Boost::url)
