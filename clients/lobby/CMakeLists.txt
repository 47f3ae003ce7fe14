# Apart from clients/core, because it reads JSON with Boost and exceptions, which the WebAssembly build does without.
tickwire_library(lobby
    SOURCES list_format.cpp lobby_core.cpp queue_core.cpp room_watch_core.cpp
    PUBLIC tickwire_client_core
    PRIVATE tickwire_boost)
