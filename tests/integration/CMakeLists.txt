tickwire_test(shell
    SOURCES gateway_server_test.cpp routes_test.cpp write_queue_test.cpp
    LIBRARIES tickwire_bus tickwire_gateway_net)
