find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(liburing REQUIRED IMPORTED_TARGET GLOBAL liburing>=2.2)

# The core, which does no I/O.
tickwire_library(gateway HEADERS protobuf
    SOURCES
        authorization.cpp gateway.cpp input_unpacker.cpp scratch_arena.cpp
        limits/client_limits.cpp
        matchmaking/queue_clients.cpp matchmaking/queue_link.cpp matchmaking/queue_request.cpp
        placing/quick_joins.cpp placing/room_commands.cpp
        replica/chunk_editor.cpp replica/grid.cpp replica/private_index.cpp replica/replica.cpp
        replica/shared_chunks.cpp replica/visibility.cpp
        rooms/catalog.cpp rooms/directory.cpp rooms/fan_out.cpp rooms/room_feed.cpp rooms/room_link.cpp
        snapshots/first_release.cpp snapshots/own_chunk.cpp snapshots/plain_state.cpp snapshots/send_window.cpp
        snapshots/snapshot_coder.cpp snapshots/snapshot_packer.cpp snapshots/viewer.cpp
    PUBLIC tickwire_bus
    PRIVATE tickwire_messages)

# Also free of I/O, but it needs Boost.
tickwire_library(gateway_lists
    SOURCES lists/list_json.cpp lists/list_watchers.cpp lists/live_page.cpp lists/room_query.cpp
    PUBLIC tickwire_gateway
    PRIVATE tickwire_boost)

tickwire_library(gateway_backend HEADERS protobuf
    SOURCES backend/back_end.cpp backend/request_body.cpp
    PUBLIC tickwire_gateway_lists
    PRIVATE tickwire_messages tickwire_boost)

# A separate library, so that the fuzzer can link these parsers without the sockets.
tickwire_library(gateway_requests
    SOURCES
        files/file_response.cpp files/gzip_cache.cpp files/gzip_job.cpp files/media_types.cpp
        files/not_found.cpp files/request_headers.cpp files/static_files.cpp
        limits/client_address.cpp
        websocket/message_reader.cpp
    PUBLIC tickwire_model tickwire_boost
    PRIVATE ZLIB::ZLIB)

# Beast is slow to compile, so only http_connection.cpp and message_reader.cpp include its streams.
tickwire_library(gateway_net HEADERS asio
    SOURCES
        http/console_route.cpp http/http_connection.cpp http/probes.cpp http/response_body.cpp http/routes.cpp
        limits/allowed_origins.cpp limits/connection_limiter.cpp
        server/admin_server.cpp server/closure_counts.cpp server/gateway_server.cpp server/load_balancer.cpp
        tcp/listener.cpp tcp/raw_socket.cpp tcp/read_poller.cpp tcp/send_batch.cpp tcp/socket.cpp
        tcp/socket_io.cpp
        websocket/websocket_connection.cpp websocket/write_queue.cpp
    PUBLIC tickwire_gateway tickwire_gateway_backend tickwire_gateway_lists tickwire_gateway_requests tickwire_runtime
    PRIVATE tickwire_boost PkgConfig::liburing)
