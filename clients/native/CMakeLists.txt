find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

# Beast is slow to compile, so only websocket.cpp includes its streams.
tickwire_library(client HEADERS asio
    SOURCES
        byte_stream.cpp client.cpp dispatch.cpp http_get.cpp owned_entity.cpp random_brain.cpp server_url.cpp
        session.cpp swarm.cpp wanderer.cpp websocket.cpp
        lobby/find_match.cpp lobby/lobby_shell.cpp lobby/room_list.cpp lobby/room_watch.cpp
        prediction/predict.cpp
    PUBLIC tickwire_client_core tickwire_lobby tickwire_rules
    PRIVATE tickwire_client_rules tickwire_boost OpenSSL::SSL Threads::Threads)
