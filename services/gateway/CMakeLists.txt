tickwire_library(gateway
    SOURCES directory.cpp gateway.cpp room_feed.cpp room_link.cpp send_window.cpp snapshot_coder.cpp
    PUBLIC tickwire_bus
    PRIVATE tickwire_messages)
