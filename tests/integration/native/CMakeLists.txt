tickwire_test(shell
    SOURCES
        gateway_server_test.cpp listener_test.cpp message_reader_test.cpp read_poller_test.cpp routes_test.cpp
        write_queue_test.cpp
    LIBRARIES tickwire_bus tickwire_gateway_net)

add_executable(track_server auction.cpp track_server.cpp)
tickwire_configure(track_server)
target_link_libraries(track_server PRIVATE tickwire_cli tickwire_free)
set_target_properties(track_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

foreach(server dojo_server flags_server)
    add_executable(${server} ${server}.cpp)
    tickwire_configure(${server})
    target_link_libraries(${server} PRIVATE tickwire_cli)
    set_target_properties(${server} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()

tickwire_test(native_client
    SOURCES
        client/connection_test.cpp client/listeners_test.cpp client/lobby_test.cpp client/play_test.cpp
        client/prediction_test.cpp client/requests_test.cpp
    LIBRARIES tickwire_client)
target_compile_definitions(native_client_test PRIVATE TRACK_SERVER="$<TARGET_FILE:track_server>")
add_dependencies(native_client_test track_server)

find_program(NATS_SERVER nats-server PATHS /usr/sbin REQUIRED)
tickwire_test(bus SOURCES bus_contract_test.cpp data_folder_test.cpp nats_link_test.cpp LIBRARIES tickwire_nats tickwire_sqlite PkgConfig::libnats)
target_compile_definitions(bus_test PRIVATE NATS_SERVER="${NATS_SERVER}")
