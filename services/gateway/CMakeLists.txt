tickwire_library(gateway
    SOURCES authorization.cpp chunked_state.cpp directory.cpp gateway.cpp grid.cpp room_feed.cpp room_link.cpp scratch_arena.cpp send_window.cpp snapshot_coder.cpp
        visitor_limits.cpp
    PUBLIC tickwire_bus
    PRIVATE tickwire_messages)
